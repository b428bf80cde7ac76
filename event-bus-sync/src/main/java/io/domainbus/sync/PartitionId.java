package io.domainbus.sync;

import io.domainbus.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * Names a unit of sync.
 *
 * @param key null for a collection without partitions, and for a single item
 */
public record PartitionId(String collection, @Nullable String key) {
    /** Returns the aggregate id of its events: "todos" or "todos/work". No two partitions share one. */
    public String aggregateId() {
        String escaped = collection.replace("%", "%25").replace("/", "%2F");
        return key == null ? escaped : escaped + "/" + key;
    }

    @Override
    public String toString() {
        return Text.line(aggregateId());
    }
}
