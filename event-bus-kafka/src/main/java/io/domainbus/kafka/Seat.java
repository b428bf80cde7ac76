package io.domainbus.kafka;

import io.domainbus.spi.Recipient;
import java.time.Instant;

/** One subscription in one feed: what stays the same while its consumers come and go. Safe to use from any thread. */
final class Seat {
    final Topic topic;
    final FeedSettings settings;
    final Recipient recipient;
    final String group;
    final Instant opened = Instant.now();
    final FeedLog log;
    final Tally tally = new Tally();

    /** Set for good once no further event is to start. */
    volatile boolean leaving;

    Seat(Topic topic, FeedSettings settings, Groups groups, Recipient recipient) {
        this.topic = topic;
        this.settings = settings;
        this.recipient = recipient;
        group = groups.of(recipient.name());
        log = new FeedLog(topic, groups.service(), recipient.name());
    }

    /** Returns whether the instances share its events, through its group. */
    boolean isShared() {
        return !recipient.options().isOnEveryInstance();
    }
}
