package io.domainbus.todo.application;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/** A follow-up event: it names its cause, and shares that event's correlation. */
@EventName("NotificationSent")
public record NotificationSent(EventMetadata metadata, String message) implements DomainEvent {}
