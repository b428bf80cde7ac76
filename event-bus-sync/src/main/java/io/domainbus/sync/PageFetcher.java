package io.domainbus.sync;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Requests one page from a backend. It runs on a pool thread, may block, and is interrupted when it times out or the
 * sync closes. It need not retry: what it throws is reported, and after a back-off it is called with the stored cursor.
 *
 * <p>It may be asked for a page again, and from several threads at once. The source fails if a page does not move the
 * cursor, holds a null, or mixes kinds of key. A call that ignores interruption keeps its thread until it returns.
 *
 * @see RetryAfterException
 * @see CursorExpiredException
 */
@FunctionalInterface
public interface PageFetcher<T> {
    /**
     * Returns the entities strictly beyond the cursor, nearest first, or none if there are no more. The list may be a
     * {@link SyncPage}, to carry a token or to say that it is the last.
     *
     * @param cursor null for the edge: the oldest entity going forward, the newest going backward
     */
    List<Entity<T>> fetch(@Nullable Cursor cursor) throws Exception;
}
