package io.domainbus.sync;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How a collection, partition or single item is faring.
 *
 * @param caughtUp whether the rows are current, as far as can be known: {@link SyncControl#caughtUp} has completed
 *     normally, and the sync is still following its backend. It is false while a source or the store is failing, after a
 *     stream has ended, while a full bus holds the sync back, and after a close
 * @param generation 1 for the first load, and greater after each reload or reconciliation; 0 until the store has been read
 * @param reloading whether rows of an earlier generation may still be served
 * @param sources empty until the store has been read
 * @param lastError the latest failure of a source, the store or the bus, even if it has passed
 * @param nextAttempt when the sync goes on, if it is waiting because of the store, the bus or an expired cursor
 */
public record SyncStatus(
        boolean caughtUp,
        long generation,
        boolean reloading,
        List<SourceStatus> sources,
        Optional<Throwable> lastError,
        Optional<Instant> nextAttempt) {
    public SyncStatus {
        sources = List.copyOf(sources);
    }

    /** Returns the source of that name, if the strategy has one. */
    public Optional<SourceStatus> source(String name) {
        return sources.stream().filter(each -> each.name().equals(name)).findFirst();
    }
}
