package io.domainbus.sync;

import org.jspecify.annotations.Nullable;

/**
 * An entity as a store keeps it.
 *
 * @param value what {@link StoredPartition#encode} made of the value, or null for a tombstone
 * @param generation the latest generation that has seen the entity
 */
public record StoredRow(
        String id, UpdateKey updateKey, @Nullable Object value, long generation) {
    public boolean deleted() {
        return value == null;
    }
}
