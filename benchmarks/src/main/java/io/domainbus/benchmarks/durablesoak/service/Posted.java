package io.domainbus.benchmarks.durablesoak.service;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/**
 * An account's next event. Its versions count from 1 without gaps.
 *
 * @param priorRelease the newest release that has written an earlier event of the account
 */
@EventName("soak.posted")
public record Posted(EventMetadata metadata, int priorRelease) implements DomainEvent {}
