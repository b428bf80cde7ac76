package io.domainbus.sync;

import org.jspecify.annotations.Nullable;

/**
 * A custom strategy's logic: from its stored state to its next step. It runs and fails as a {@link PageFetcher} does.
 */
@FunctionalInterface
public interface CustomSource<R> {
    /**
     * Returns a {@link SyncStep}, or a stream of them.
     *
     * @param state that of the previous step; null at first and after a resync
     */
    R read(@Nullable String state) throws Exception;
}
