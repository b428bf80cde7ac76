package io.domainbus.sync;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One opening of a source: all delivery modes come down to steps that are pulled or pushed. */
sealed interface Reader<T> {
    /** Makes one request a step. */
    @FunctionalInterface
    non-sealed interface Pull<T> extends Reader<T> {
        Step<T> next() throws Exception;

        /** Hears, on the writer's thread, that a step has been committed. */
        default void written(Step<T> step) {}
    }

    /** Opens a stream, and makes a step of each of its items. */
    record Push<T, I>(
            Callable<? extends Flow.Publisher<? extends I>> open,
            Function<I, Step<T>> step,
            @Nullable Duration idleLimit)
            implements Reader<T> {}
}
