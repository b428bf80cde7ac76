package io.domainbus.core.annotation;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;

/** A small sealed family of events. */
public sealed interface TodoEvent extends DomainEvent {
    record Created(EventMetadata metadata) implements TodoEvent {}

    sealed interface Ended extends TodoEvent {}

    record Completed(EventMetadata metadata) implements Ended {}

    record Deleted(EventMetadata metadata) implements Ended {}

    static Created created() {
        return new Created(EventMetadata.of("todo-1", 1));
    }

    static Completed completed() {
        return new Completed(EventMetadata.of("todo-1", 2));
    }

    static Deleted deleted() {
        return new Deleted(EventMetadata.of("todo-1", 3));
    }
}
