package io.domainbus.sync;

import java.util.List;

/** What a run hands to its partition's writer. A failure queues behind the batches that were read before it. */
sealed interface Arrival<T> {
    Run<T> run();

    /** A step, with its entities in the store's form. */
    record Batch<T>(Run<T> run, Step<T> step, List<StoredRow> rows) implements Arrival<T> {}

    record Failure<T>(Run<T> run, Throwable error) implements Arrival<T> {}
}
