package io.domainbus.benchmarks.projection;

import java.util.List;

/** One library's way to store events, and to apply each to the balances once and in order. */
interface Projector {
    int WORKERS = 4;

    /** Stores events while it is stopped. */
    void store(List<Credited> events) throws Exception;

    void start() throws Exception;

    /** Returns once all that has been applied is committed. */
    void stop() throws Exception;

    default void close() {}
}
