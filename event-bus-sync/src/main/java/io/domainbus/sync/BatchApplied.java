package io.domainbus.sync;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch has been committed and changed these entities. The aggregate is the collection's name, followed by
 * {@code /partition} if it has partitions, and the version counts these events across restarts. After a crash an event
 * may be published again, with the same id.
 *
 * <p>A batch whose ids exceed 150,000 characters has several events. A handler that reads those ids may find a later
 * state than the event's. An inline handler runs on the thread that writes the collection.
 *
 * @param upserted the ids that were added or replaced; for a single item, its name
 * @param deleted the ids that existed and no longer do
 */
@EventName("domainbus.sync.batch-applied")
public record BatchApplied(
        EventMetadata metadata,
        String collection,
        @Nullable String partition,
        List<String> upserted,
        List<String> deleted)
        implements DomainEvent {
    public BatchApplied {
        upserted = List.copyOf(upserted);
        deleted = List.copyOf(deleted);
    }
}
