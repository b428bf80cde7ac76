package io.domainbus.testkit;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;

sealed interface TodoEvent extends DomainEvent {
    record TodoCreated(EventMetadata metadata, String title) implements TodoEvent {}

    record TodoCompleted(EventMetadata metadata, String title) implements TodoEvent {}

    record TodoArchived(EventMetadata metadata) implements TodoEvent {}

    static TodoCreated created(String id) {
        return new TodoCreated(EventMetadata.of(id, 1), "Buy milk");
    }

    static TodoCompleted completed(String id) {
        return new TodoCompleted(EventMetadata.of(id, 2), "Buy milk");
    }

    static TodoArchived archived(String id) {
        return new TodoArchived(EventMetadata.of(id, 3));
    }
}
