package io.domainbus.sync.source;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One opening of a source: all delivery modes come down to readings that are pulled or pushed. */
public sealed interface Reader<R extends Reading> {
    /** Makes one request a reading. */
    @FunctionalInterface
    non-sealed interface Pull<R extends Reading> extends Reader<R> {
        R next() throws Exception;

        /** Hears, on the writer's thread, that a reading has been committed. */
        default void written(R reading) {}
    }

    /**
     * Opens a stream, and makes a reading of each of its items.
     *
     * @param reconnects whether a stream that ends without an error is opened again
     */
    record Push<R extends Reading, I>(
            Callable<? extends Flow.Publisher<? extends I>> open,
            Function<I, R> reading,
            @Nullable Duration idleLimit,
            boolean reconnects)
            implements Reader<R> {}
}
