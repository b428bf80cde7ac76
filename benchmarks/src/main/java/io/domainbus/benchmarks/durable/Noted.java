package io.domainbus.benchmarks.durable;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/** An event of any size. */
@EventName("noted")
public record Noted(EventMetadata metadata, int aggregate, String text) implements DomainEvent {}
