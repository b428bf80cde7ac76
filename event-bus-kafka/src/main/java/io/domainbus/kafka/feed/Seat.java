package io.domainbus.kafka.feed;

import io.domainbus.Health;
import io.domainbus.Health.Problem;
import io.domainbus.kafka.client.Topic;
import io.domainbus.spi.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One subscription in one feed: what stays the same while its consumers come and go. Safe to use from any thread. */
final class Seat {
    final Topic topic;
    final FeedSettings settings;
    final Recipient recipient;
    final String group;
    final Instant processStart;
    final Instant opened = Instant.now();
    final FeedLog log;
    final Tally tally = new Tally();

    /** Set for good once no further event is to start. */
    volatile boolean leaving;

    /** The id of the topic that its offsets belong to, or null until there is one. */
    volatile @Nullable String topicId;

    /** When a broker last answered, or null if none has. */
    volatile @Nullable Instant lastHeard;

    /** Whether it is a member of its group here, or needs none. */
    volatile boolean reading;

    /** What last made it leave its group, until it reads again. */
    volatile @Nullable String failure;

    /** The last time that it missed events. */
    private volatile @Nullable Problem loss;

    Seat(Topic topic, FeedSettings settings, Groups groups, Recipient recipient, Instant processStart) {
        this.topic = topic;
        this.settings = settings;
        this.recipient = recipient;
        this.processStart = processStart;
        group = groups.of(recipient.name());
        log = new FeedLog(topic, groups.service(), recipient.name());
    }

    /** Says in the log and in the health that it has missed events. The news completes the sentence "It …". */
    void reportLoss(String news) {
        loss = new Problem(Problem.Kind.MISSED_EVENTS, Instant.now(), "It " + news);
        log.error(news);
    }

    Health.OfSubscription health(Instant now) {
        List<Problem> problems = new ArrayList<>();
        Optional.ofNullable(loss).ifPresent(problems::add);
        if (!reading && !leaving) {
            String cause = Optional.ofNullable(failure).map(": "::concat).orElse("");
            problems.add(new Problem(
                    Problem.Kind.WITHOUT_HOLDER, now, "It is not reading the topic '" + topic.name() + "'" + cause));
        }
        Health.Lag lag = new Health.Lag(tally.lag(), Duration.ZERO); // the bus knows the age of the oldest
        return new Health.OfSubscription(recipient.name(), problems, lag, 0, Optional.empty(), 0);
    }

    /** Returns whether the instances share its events, through its group. */
    boolean isShared() {
        return !recipient.options().isOnEveryInstance();
    }
}
