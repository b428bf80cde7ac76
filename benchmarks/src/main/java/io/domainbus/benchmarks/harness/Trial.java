package io.domainbus.benchmarks.harness;

import java.util.Map;

/**
 * One contender, set up for one workload in a JVM of its own. A round is {@link #prepare}, {@link #run} and {@link
 * #verify}, and only {@code run} is timed. A lap is the workload's smallest unit of work; the harness asks for as many
 * as fill a round.
 */
public interface Trial {
    default void prepare(int laps) throws Exception {}

    /** Does the work, waits until all of it has arrived, and returns the number of events, rows or calls. */
    long run(int laps) throws Exception;

    /** Throws if the round lost, repeated, changed or reordered anything. */
    void verify() throws Exception;

    /** Returns further figures of the round just verified, each under a label that names its unit. */
    default Map<String, Double> figures() {
        return Map.of();
    }

    default void close() throws Exception {}
}
