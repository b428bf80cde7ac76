package io.domainbus.todo.adapter.http;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SyncFailed;
import io.domainbus.todo.application.NotificationSent;
import io.domainbus.todo.domain.TodoEvent;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event of any type, as the page shows it. */
record EventSummary(
        UUID eventId,
        String type,
        String detail,
        String aggregateId,
        long version,
        String correlationId,
        @Nullable String causationId) {
    static EventSummary of(DomainEvent event) {
        EventMetadata about = event.metadata();
        return new EventSummary(
                about.eventId(),
                event.getClass().getSimpleName(),
                detail(event),
                about.aggregateId(),
                about.aggregateVersion(),
                about.correlationId(),
                about.causationId());
    }

    private static String detail(DomainEvent event) {
        if (event instanceof TodoEvent change) {
            return change.title();
        } else if (event instanceof NotificationSent sent) {
            return sent.message();
        } else if (event instanceof BatchApplied batch) {
            return "%s: %d changed"
                    .formatted(
                            batch.collection(),
                            batch.upserted().size() + batch.deleted().size());
        } else if (event instanceof SyncFailed failure) {
            return failure.collection() + ": " + failure.error();
        }
        return "";
    }
}
