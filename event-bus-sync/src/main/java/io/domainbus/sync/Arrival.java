package io.domainbus.sync;

import io.domainbus.sync.source.Run;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a run hands to its partition's writer. An ending queues behind the batches that were read before it. */
sealed interface Arrival<T> {
    Run<Step<T>> run();

    /** A step, and a way to get it in the store's form. */
    record Batch<T>(Run<Step<T>> run, Step<T> step, Supplier<Ledger.Encoded<T>> encoded) implements Arrival<T> {}

    /** A failure, or without an error the end of a stream. */
    record Ending<T>(Run<Step<T>> run, @Nullable Throwable error) implements Arrival<T> {}
}
