package io.domainbus.sync;

import java.util.List;

/**
 * The port behind which rows, checkpoints and unsettled events are kept. A store decides nothing: which write wins and
 * what an event lists is the engine's business. Safe to use from any thread; methods may block. What one throws while a
 * sync runs is reported, and the work is tried again after a back-off.
 */
public interface SyncStore {
    /**
     * Returns a store that keeps the values themselves on the heap. Engines may use it one after another.
     *
     * <p>It compares two values with the same update key by their fields, so declare a cache {@code transient}. On the
     * module path it goes by {@code equals} for packages that are not open to {@code io.domainbus.sync}.
     */
    static SyncStore inMemory() {
        return new InMemorySyncStore();
    }

    /** Returns access to a partition, whether or not it has been written. Does not block. */
    <T> StoredPartition<T> partition(PartitionId id, Class<T> type);

    /** Returns the keys of the collection's partitions that hold unsettled events. */
    List<String> unsettledPartitions(String collection);

    /**
     * Returns whether the store outlives the process. If so an event is kept until its handlers have settled it and no
     * dead letter of it is only in memory, and otherwise only until the bus has accepted it.
     */
    boolean durable();
}
