package io.domainbus.sync;

import java.util.List;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Opens a backend's stream of changes. It runs and fails as a {@link PageFetcher} does. A stream may signal on any
 * thread. One that fails is reopened from the stored cursor; one that completes is reopened if it has an idle
 * limit or is {@linkplain SyncSource.Live#reconnecting reconnecting}, and otherwise not until {@link SyncControl#pollNow}.
 *
 * <p>A publisher should not block in {@code subscribe} or {@code request}. One that ignores demand fails once it is
 * 1,024 batches ahead. A stream that is reopened after it has completed counts as failed if it lasted less than ten
 * seconds and brought nothing new.
 */
@FunctionalInterface
public interface LiveOpener<T> {
    /**
     * Returns a stream of every change strictly after the cursor, oldest first. It is subscribed to once, and should
     * release what it holds when it ends or is cancelled.
     *
     * @param cursor null for the very beginning, not for "from now on"
     */
    Flow.Publisher<? extends List<Entity<T>>> open(@Nullable Cursor cursor) throws Exception;
}
