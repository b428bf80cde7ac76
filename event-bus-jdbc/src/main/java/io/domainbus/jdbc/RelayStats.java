package io.domainbus.jdbc;

/**
 * What one relay is doing. {@link StoredSubscriptions#list()} tells of each subscription, on any instance.
 *
 * @param active whether it holds any subscription; if not, it stands by
 * @param relayed events that its furthest subscription has finished or had no use for, while on this instance
 * @param inFlight the most events that any of its subscriptions has been given and not yet finished
 * @param retrying aggregates that wait for another attempt, because a handler or the sink has failed
 */
public record RelayStats(boolean active, long relayed, int inFlight, int retrying) {}
