package io.domainbus;

import io.domainbus.support.Checks;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What every event says about itself.
 *
 * @param eventId identifies the event; duplicates and dead letters are recognised by it
 * @param aggregateId the unit of order: not blank, and unique across kinds of aggregate ("order-42", not "42")
 * @param aggregateVersion the aggregate's version after the event; the bus carries it and does not sort by it
 * @param occurredAt when it happened
 * @param correlationId shared by all events that stem from one request
 * @param causationId the id of the event that caused this one
 * @param triggeredBy the user or system that acted
 */
public record EventMetadata(
        UUID eventId,
        String aggregateId,
        long aggregateVersion,
        Instant occurredAt,
        String correlationId,
        @Nullable String causationId,
        @Nullable String triggeredBy) {

    public EventMetadata {
        Checks.notNull(eventId, "eventId");
        Checks.notBlank(aggregateId, "aggregateId");
        Checks.notNull(occurredAt, "occurredAt");
        Checks.notBlank(correlationId, "correlationId");
    }

    /** Returns metadata with a time-ordered id, the present time and a new correlation. */
    public static EventMetadata of(String aggregateId, long aggregateVersion) {
        return of(aggregateId, aggregateVersion, Clock.systemUTC());
    }

    /** As {@link #of(String, long)}, with {@code occurredAt} read from the given clock. */
    public static EventMetadata of(String aggregateId, long aggregateVersion, Clock clock) {
        UUID id = EventIds.next();
        return new EventMetadata(id, aggregateId, aggregateVersion, clock.instant(), id.toString(), null, null);
    }

    /** Names the cause and joins its correlation. */
    public EventMetadata causedBy(DomainEvent cause) {
        return with(cause.metadata().correlationId(), cause.eventId().toString(), triggeredBy);
    }

    public EventMetadata withCorrelationId(String id) {
        return with(id, causationId, triggeredBy);
    }

    public EventMetadata withTriggeredBy(String actor) {
        return with(correlationId, causationId, Checks.notNull(actor, "actor"));
    }

    private EventMetadata with(String correlation, @Nullable String causation, @Nullable String actor) {
        return new EventMetadata(eventId, aggregateId, aggregateVersion, occurredAt, correlation, causation, actor);
    }
}
