package io.domainbus.benchmarks.harness;

import java.util.List;

/**
 * One row of a comparison.
 *
 * @param name selects it on the command line
 * @param title describes it in the tables
 * @param metric what it is judged by
 * @param pace how long each of its JVMs runs, outside quick mode
 * @param contenders Domainbus first, then the two peers that usually lead: quick mode leaves out the others
 */
public record Workload(String name, String title, Metric metric, Pace pace, List<Contender> contenders) {
    /** Returns a workload judged by its rate, at the usual pace. */
    public static Workload of(String name, String title, Contender... contenders) {
        return new Workload(name, title, Metric.RATE, Pace.USUAL, List.of(contenders));
    }

    public Workload judgedBy(Metric metric) {
        return new Workload(name, title, metric, pace, contenders);
    }

    public Workload at(Pace pace) {
        return new Workload(name, title, metric, pace, contenders);
    }

    Workload among(List<Contender> contenders) {
        return new Workload(name, title, metric, pace, contenders);
    }
}
