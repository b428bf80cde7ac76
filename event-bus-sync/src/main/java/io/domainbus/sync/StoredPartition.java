package io.domainbus.sync;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One partition of a {@link SyncStore}. Safe to use from any thread. Rows are ordered by id, in an order that the store picks. */
public interface StoredPartition<T> {
    /** Returns the form in which the value is stored. It may run while other rows are written. */
    Object encode(T value);

    /** Reverses {@link #encode}, or throws if what is stored is no longer of this type. */
    T decode(Object stored);

    /** Returns whether two results of {@link #encode} stand for the same value. They may differ in a set's order, say. */
    default boolean same(Object stored, Object other) {
        return stored.equals(other) || Objects.deepEquals(decode(stored), decode(other));
    }

    /** Returns the latest checkpoint, or {@link Checkpoint#NONE}. */
    Checkpoint checkpoint();

    /** Returns the rows that have these distinct ids, tombstones too, in any order. */
    List<StoredRow> find(Collection<String> ids);

    /** Returns the first rows after the id, or from the start if it is null, that are not tombstones. */
    List<StoredRow> page(@Nullable String afterId, int limit);

    /** Returns the first rows after the id whose generation is less than the given one, tombstones too. */
    List<StoredRow> unseen(long generation, @Nullable String afterId, int limit);

    /**
     * Writes everything or nothing. Returns false, having written nothing, if the stored revision is not the one before
     * the commit's, or if an added row's id is already stored. If it throws, it may have written everything.
     */
    boolean commit(Commit commit);

    /** Returns the events that have been committed and not settled, in order of version. */
    List<BatchApplied> unsettled();

    /** Forgets the events up to this version. The revision stays. */
    void settle(long version);
}
