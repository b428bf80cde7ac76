package io.domainbus.benchmarks.harness;

/** The figure that a workload is judged by. */
public enum Metric {
    /** Events a second. */
    RATE,
    /** Time an event. */
    TIME,
    /** Time an event, compared after the floor's time is taken off both sides. */
    OVERHEAD,
    /** The trial's own figure {@link #MEDIAN_LATENCY}. */
    LATENCY;

    public static final String MEDIAN_LATENCY = "p50 ns";

    /** Returns the figure in nanoseconds, so that less is better for every metric. */
    double cost(Sample sample) {
        return sample.get(this == LATENCY ? MEDIAN_LATENCY : Sample.NANOS);
    }

    String format(double cost) {
        return this == RATE ? Numbers.rate(1e9 / cost) : Numbers.time(cost);
    }
}
