package io.domainbus.sync;

import java.util.List;
import java.util.Optional;

/**
 * How a collection, partition or single item is faring.
 *
 * @param caughtUp whether {@link SyncControl#caughtUp} has completed normally
 * @param generation 1 for the first load, and one more for each reload; 0 until the store has been read
 * @param reloading whether rows of an earlier generation may still be served
 * @param sources empty until the store has been read
 * @param lastError the latest failure of a source, the store or the bus, even if it has passed
 */
public record SyncStatus(
        boolean caughtUp,
        long generation,
        boolean reloading,
        List<SourceStatus> sources,
        Optional<Throwable> lastError) {
    public SyncStatus {
        sources = List.copyOf(sources);
    }

    /** Returns the source of that name, if the strategy has one. */
    public Optional<SourceStatus> source(String name) {
        return sources.stream().filter(each -> each.name().equals(name)).findFirst();
    }
}
