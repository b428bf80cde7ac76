package io.domainbus.benchmarks.harness;

import io.domainbus.benchmarks.harness.Contender.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the JVMs of one workload measured. A contender that failed in any JVM has no figures. */
final class Standings {
    private final Workload workload;
    private final Map<Contender, List<Sample>> samples = new LinkedHashMap<>();
    private final Set<Contender> failed = new LinkedHashSet<>();

    Standings(Workload workload) {
        this.workload = workload;
    }

    void add(Contender contender, Sample jvm) {
        samples.computeIfAbsent(contender, unused -> new ArrayList<>()).add(jvm);
    }

    void fail(Contender contender) {
        samples.remove(contender);
        failed.add(contender);
    }

    Workload workload() {
        return workload;
    }

    Set<Contender> failed() {
        return failed;
    }

    /** Returns the contenders that passed, the best first. */
    List<Entry> ranking() {
        return samples.entrySet().stream()
                .map(each -> entry(each.getKey(), each.getValue()))
                .sorted(Comparator.comparingDouble(Entry::cost))
                .toList();
    }

    Optional<Entry> best(Role role) {
        return ranking().stream()
                .filter(entry -> entry.contender().role() == role)
                .findFirst();
    }

    /** Returns what ratios refer to: the best peer, or else the floor. */
    Optional<Entry> baseline() {
        return best(Role.PEER).or(() -> best(Role.FLOOR));
    }

    /** Returns how many times better than the baseline the entry is, or NaN if that cannot be said. */
    double ratio(Entry entry) {
        double floor = workload.metric() == Metric.OVERHEAD
                ? best(Role.FLOOR).map(Entry::cost).orElse(Double.NaN)
                : 0;
        return baseline()
                .map(baseline -> (baseline.cost() - floor) / (entry.cost() - floor))
                .orElse(Double.NaN);
    }

    private Entry entry(Contender contender, List<Sample> jvms) {
        Metric metric = workload.metric();
        Sample median = Sample.medianOf(jvms);
        double worst = jvms.stream().mapToDouble(metric::cost).max().orElseThrow();
        return new Entry(contender, median, metric.cost(median), worst);
    }

    record Entry(Contender contender, Sample median, double cost, double worstCost) {}
}
