package io.domainbus.sync;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.CompletionStage;

/** A collection whose partitions are synced apart, each only while it is open. Safe to use from any thread. */
public interface PartitionedCollection<T> {
    /**
     * Takes a hold on the partition, and starts its sync if it is the first.
     *
     * @throws IllegalStateException if the engine is closed
     */
    Partition<T> open(String key);

    /** Reads what is stored of the partition, without syncing it. */
    CollectionView<T> view(String key);

    /**
     * Removes the partition's rows and cursors, and publishes the deletions. It waits for that, for 30 s at most and
     * not on an event loop; the stage completes when it is done, and opening the partition starts its sync after that.
     *
     * @throws IllegalStateException if the partition is open or the engine is closed
     */
    @CanIgnoreReturnValue
    CompletionStage<Void> purge(String key);
}
