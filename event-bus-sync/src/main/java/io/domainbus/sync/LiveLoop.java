package io.domainbus.sync;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a backend's changes by blocking. It has a thread of its own, which is interrupted when the sync cancels it. To
 * return is to end the stream, and to throw is to fail it, as for a {@link LiveOpener}.
 *
 * @param <P> the position: a nullable {@link Cursor}, or the revision of {@link SyncStrategy#listThenWatch}
 */
@FunctionalInterface
public interface LiveLoop<P extends @Nullable Object, T> {
    /** Gives the sink every change strictly after the position, oldest first. */
    void run(P after, Sink<T> sink) throws Exception;

    /** Takes a loop's batches. Safe to use from any thread. */
    interface Sink<T> {
        /**
         * Takes a batch, which may be a {@link SyncPage}. An empty one is a heartbeat. It waits while the store is behind.
         *
         * @throws InterruptedException if the loop has been cancelled
         */
        void accept(List<Entity<T>> batch) throws InterruptedException;

        /**
         * Returns the resource, and closes it when the loop ends or is cancelled. Give it the socket or the response's
         * body, since an interrupt does not end a read from those. Its {@code close} must not wait for the reader.
         */
        @CanIgnoreReturnValue
        <R extends AutoCloseable> R closeAtEnd(R resource);
    }
}
