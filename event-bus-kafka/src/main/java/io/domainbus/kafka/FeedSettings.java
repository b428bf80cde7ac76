package io.domainbus.kafka;

import java.time.Duration;
import java.util.function.Predicate;

/** What the builder says about feeds. */
record FeedSettings(int maxInFlight, Duration grace, Predicate<String> aggregates) {}
