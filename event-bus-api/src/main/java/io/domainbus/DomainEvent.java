package io.domainbus;

import java.util.UUID;

/**
 * A fact about one aggregate. Handlers on several threads share the one instance, so make it immutable: a record
 * whose first component is {@code EventMetadata metadata} is all it takes.
 */
public interface DomainEvent {
    EventMetadata metadata();

    default UUID eventId() {
        return metadata().eventId();
    }

    default String aggregateId() {
        return metadata().aggregateId();
    }

    default long aggregateVersion() {
        return metadata().aggregateVersion();
    }
}
