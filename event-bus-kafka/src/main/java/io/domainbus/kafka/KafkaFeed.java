package io.domainbus.kafka;

import io.domainbus.EventBus;
import io.domainbus.kafka.client.Topic;
import io.domainbus.kafka.client.Versions;
import io.domainbus.kafka.feed.FeedSettings;
import io.domainbus.kafka.feed.Figures;
import io.domainbus.kafka.feed.Groups;
import io.domainbus.kafka.feed.Pollers;
import io.domainbus.spi.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Hands a topic's events to the subscriptions of a bus. Each subscription reads the topic at its own pace, as a consumer group
 * of its own, and gets each aggregate's events in order. Safe to use from any thread.
 *
 * <p>Each subscription has a polling thread, which is no daemon and runs no handler. It rides out a broker's absence and any
 * other error with back-off and a log line. The feed closes itself when its bus has.
 */
public final class KafkaFeed implements AutoCloseable {
    private final Duration grace;
    private final Pollers pollers;
    private final Feed feed;
    private final CompletableFuture<Void> ended;

    KafkaFeed(Topic topic, String group, EventBus bus, FeedSettings settings, Instant processStart) {
        // Bad settings are the caller's to hear of.
        topic.newConsumer(group, Versions.none()).close();
        grace = settings.grace();
        pollers = new Pollers(topic, new Groups(group), settings, processStart);
        feed = Feed.into(bus, pollers);
        pollers.start();
        ended = pollers.ended.thenRun(feed::close);
    }

    /** Returns the present figures, without asking the broker. */
    public Stats stats() {
        Figures now = pollers.figures();
        return new Stats(
                now.partitions(),
                now.paused(),
                now.pending(),
                now.settled(),
                now.undecodable(),
                now.skipped(),
                now.missed());
    }

    /**
     * Starts no further event, and gives those that have started the {@linkplain KafkaEvents.Builder#handoverGrace grace} to
     * settle. The stage completes once the progress is committed and the groups are left, for each of which an absent broker
     * gets 5 s. A rebalance that is under way can add up to a session's length. The bus stays open.
     */
    public CompletionStage<Void> closeAsync() {
        stop();
        return ended.minimalCompletionStage();
    }

    /** As {@link #closeAsync}, and waits, except in a handler or on an event loop. */
    @Override
    public void close() {
        stop();
        if (feed.callerMayWait()) {
            ended.join();
        }
    }

    void stop() {
        pollers.stop(grace);
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /**
     * What a feed has and has done on this instance. Each subscription counts for itself, also the records that it is given
     * again. {@code settled} is the count of the slowest, and each other count is the highest.
     *
     * @param partitions those that some subscription reads here now
     * @param paused those of them that some subscription has stopped reading, since enough of their events are waiting
     * @param pending events that are on the bus, and not yet settled
     * @param settled events that are handled, dropped, stored as a dead letter, or of no use to the subscription
     * @param undecodable events that could not be decoded, and so become dead letters
     * @param skipped records of unknown types that were passed over, as asked
     * @param missed records that the broker removed before they were handled
     */
    public record Stats(
            Set<Integer> partitions,
            Set<Integer> paused,
            long pending,
            long settled,
            long undecodable,
            long skipped,
            long missed) {}
}
