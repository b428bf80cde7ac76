package io.domainbus.todo.domain;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/** What can happen to a todo. The names are what gets stored, so the classes are free to move. */
public sealed interface TodoEvent extends DomainEvent {
    /** Returns the todo's title after the event. */
    String title();

    @EventName("TodoCreated")
    record TodoCreated(EventMetadata metadata, String title) implements TodoEvent {}

    @EventName("TodoTitleChanged")
    record TodoTitleChanged(EventMetadata metadata, String title) implements TodoEvent {}

    @EventName("TodoCompleted")
    record TodoCompleted(EventMetadata metadata, String title) implements TodoEvent {}

    @EventName("TodoArchived")
    record TodoArchived(EventMetadata metadata, String title) implements TodoEvent {}
}
