package io.domainbus.kafka.feed;

import java.time.Duration;

/**
 * What the builder says about feeds.
 *
 * @param youth how long after a feed's start a new name still counts as one that its process began with
 * @param stall how long a partition's offset may stand still, with events in flight, before that is logged
 */
public record FeedSettings(int maxInFlight, Duration grace, Duration youth, Duration stall) {}
