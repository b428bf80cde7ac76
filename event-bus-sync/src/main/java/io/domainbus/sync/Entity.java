package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * One version of one of a backend's records.
 *
 * <p>It replaces a stored version with a lesser key. With an equal key it does so if it is a tombstone, or if both
 * exist and its value differs, except in a backfill. Tombstones are stored too, so that a late page cannot revive a
 * row. What {@link SyncStrategy#updatedSince}, a reload or a reconciliation reads replaces what was read before,
 * whatever the keys.
 *
 * @param value null for a tombstone; otherwise immutable, with an {@code equals} that compares content
 */
public record Entity<T>(
        String id, UpdateKey updateKey, @Nullable T value) {
    public Entity {
        Checks.notNull(id, "An entity's id");
        if (updateKey == null) {
            throw new NullPointerException("Entity '" + Text.line(id) + "' has no update key");
        }
    }

    /** Returns an entity of a backend that has no update key. Of two versions, the one that is delivered later wins. */
    public static <T> Entity<T> of(String id, T value) {
        return of(id, UpdateKey.NONE, value);
    }

    /** Returns an entity that exists. A null value is refused, so that a mapping bug cannot delete a row. */
    public static <T> Entity<T> of(String id, UpdateKey key, T value) {
        return of(id, key, value, false);
    }

    /** Returns a tombstone if {@code deleted}, whatever the value, and else an entity that exists. */
    public static <T> Entity<T> of(String id, UpdateKey key, @Nullable T value, boolean deleted) {
        if (value == null && !deleted) {
            throw new NullPointerException("Entity '" + Text.line(id) + "' has no value and is not deleted");
        }
        return new Entity<>(id, key, deleted ? null : value);
    }

    /** Returns the record of a deletion. */
    public static <T> Entity<T> tombstone(String id, UpdateKey key) {
        return new Entity<>(id, key, null);
    }

    /** Returns the record of a deletion in a backend that has no update key. */
    public static <T> Entity<T> tombstone(String id) {
        return tombstone(id, UpdateKey.NONE);
    }

    public boolean deleted() {
        return value == null;
    }

    /** Returns the cursor of a reader that has got as far as this entity. */
    public Cursor cursor() {
        return new Cursor(updateKey, id);
    }
}
