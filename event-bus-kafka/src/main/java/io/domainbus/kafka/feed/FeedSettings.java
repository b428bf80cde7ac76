package io.domainbus.kafka.feed;

import java.time.Duration;

/**
 * What the builder says about feeds.
 *
 * @param youth how long after a feed's start a new name still counts as one that its process began with
 * @param tending how often a subscription commits its progress and measures its lag
 */
public record FeedSettings(int maxInFlight, Duration grace, Duration youth, Duration tending) {}
