package io.domainbus.kafka;

import java.time.Duration;

/** What the builder says about feeds. */
record FeedSettings(int maxInFlight, Duration grace) {}
