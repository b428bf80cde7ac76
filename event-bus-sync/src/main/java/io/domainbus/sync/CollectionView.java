package io.domainbus.sync;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what has been synced so far. Tombstones are left out. Safe to use from any thread; each call reads the store,
 * blocks if the store does, and throws what it throws.
 */
public interface CollectionView<T> {
    /** Returns the value, or nothing if the entity is deleted or has not arrived. */
    Optional<T> get(String id);

    /** Returns the values of those ids that exist, such as a {@link BatchApplied}'s, in the order given. */
    Map<String, T> getAll(Collection<String> ids);

    /** Returns how many entities there are. The count is stored, so this is no scan. */
    long size();

    /**
     * Returns entities in the store's order of ids.
     *
     * @param afterId the last id of the previous page, or null for the first
     * @throws IllegalArgumentException if the limit is less than 1
     */
    List<Entity<T>> page(@Nullable String afterId, int limit);
}
