package io.domainbus;

/** An event that a subscription had accepted and not handled when it closed. */
public record Undelivered(String subscription, DomainEvent event) {}
