package io.domainbus.spi;

import io.domainbus.DomainEvent;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Text;

/** How messages and logs refer to an event, without its payload. Safe to use from any thread. */
public final class EventNames {
    private EventNames() {}

    /** Returns the event's stored name if it has one, else its class's. */
    public static String of(DomainEvent event) {
        if (event instanceof UndecodableEvent undecodable) {
            return Text.line(undecodable.encoded().name());
        }
        EventName stored = event.getClass().getAnnotation(EventName.class);
        return stored != null ? stored.value() : of(event.getClass());
    }

    /** Returns the simple name, or the full one of a class that has no other. */
    public static String of(Class<?> type) {
        return type.isAnonymousClass() ? type.getName() : type.getSimpleName();
    }

    /** Identifies the event on one line, without its payload. */
    public static String describe(DomainEvent event) {
        return "%s %s (aggregate '%s', correlation '%s')"
                .formatted(
                        of(event),
                        event.eventId(),
                        Text.line(event.aggregateId()),
                        Text.line(event.metadata().correlationId()));
    }
}
