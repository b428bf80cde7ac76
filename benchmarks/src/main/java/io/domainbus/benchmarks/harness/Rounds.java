package io.domainbus.benchmarks.harness;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Warms up and measures one contender in this JVM. */
final class Rounds {
    private static final int MAX_LAPS = 1 << 20;
    private static final int MAX_GROWTH = 4;

    private Rounds() {}

    static Sample measure(Contender contender, Pace pace) throws Exception {
        Trial trial = contender.setUp().call();
        // Long-lived buffers end up in the old generation, where a store costs more. Left to chance, they would stay
        // young in just those contenders that allocate nothing.
        System.gc();
        int laps = warmUp(trial, pace);
        List<Sample> rounds = new ArrayList<>();
        while (rounds.size() < pace.rounds()) {
            rounds.add(round(trial, laps).sample());
        }
        trial.close();
        return Sample.medianOf(rounds);
    }

    /** Returns the number of laps that fill a round. */
    private static int warmUp(Trial trial, Pace pace) throws Exception {
        long start = System.nanoTime();
        int laps = 1;
        do {
            double growth = (double) pace.round().toNanos() / round(trial, laps).nanos();
            laps = (int) Math.max(1, Math.min(MAX_LAPS, laps * Math.min(MAX_GROWTH, growth)));
        } while (System.nanoTime() - start < pace.warmUp().toNanos());
        return laps;
    }

    private static Round round(Trial trial, int laps) throws Exception {
        trial.prepare(laps);
        long cpuBefore = cpuNanos();
        long bytesBefore = allocatedBytes();
        long start = System.nanoTime();
        double events = (double) trial.run(laps);
        long nanos = System.nanoTime() - start;
        long bytes = allocatedBytes() - bytesBefore;
        long cpu = cpuNanos() - cpuBefore;
        trial.verify();

        Map<String, Double> figures = new TreeMap<>(trial.figures());
        figures.put(Sample.NANOS, nanos / events);
        figures.put(Sample.BYTES, bytes / events);
        figures.put(Sample.CPU_NANOS, cpu / events);
        return new Round(nanos, new Sample(figures));
    }

    private static long cpuNanos() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    /** Counts threads that have ended, too. The method came with 17.0.9, so it is not in the API of release 17. */
    private static long allocatedBytes() throws ReflectiveOperationException {
        return (Long) ThreadMXBean.class
                .getMethod("getTotalThreadAllocatedBytes")
                .invoke(ManagementFactory.getThreadMXBean());
    }

    private record Round(long nanos, Sample sample) {}
}
