package io.domainbus.jdbc;

/**
 * What one relay is doing. {@link Outbox#size()} tells how much is left for all of them.
 *
 * @param active whether it holds the lease; if not, it stands by
 * @param relayed events that it has seen settled and has removed from the outbox
 * @param inFlight events that it has published and not yet seen settled
 * @param retrying aggregates that wait to be published again, because the sink refused or failed a call
 */
public record RelayStats(boolean active, long relayed, int inFlight, int retrying) {}
