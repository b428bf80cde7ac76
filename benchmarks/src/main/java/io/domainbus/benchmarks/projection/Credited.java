package io.domainbus.benchmarks.projection;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/** The event of every contender. */
@EventName("account.credited")
public record Credited(EventMetadata metadata, int account, long cents) implements DomainEvent {}
