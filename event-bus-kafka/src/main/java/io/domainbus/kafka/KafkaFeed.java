package io.domainbus.kafka;

import io.domainbus.EventBus;
import io.domainbus.spi.Feed;
import io.domainbus.support.CleanThreads;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * One instance's membership of a consumer group. It hands the records of its partitions to a bus, in order for each
 * aggregate, and commits an offset only when every record before it is settled. Safe to use from any thread.
 *
 * <p>It has two threads, which are not daemons: one polls, and one decodes and publishes, so inline handlers run there.
 * It rides out a broker's absence and any other error with back-off and a log line, and closes itself when its bus has.
 */
public final class KafkaFeed implements AutoCloseable {
    private final EventBus bus;
    private final Backlog backlog;
    private final Poller poller;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    KafkaFeed(Topic topic, String group, EventBus bus, FeedSettings settings) {
        this.bus = bus;
        FeedLog log = new FeedLog(topic, group);
        backlog = new Backlog(settings.maxInFlight(), System::nanoTime);
        Feed feed = Feed.into(bus);
        try {
            poller = new Poller(() -> new Member(topic, group, settings, feed, backlog, log), feed, log);
        } catch (RuntimeException badSettings) {
            feed.close();
            throw badSettings;
        }
        start("publish", group, new Courier(feed, topic.format(), backlog, log));
        start("poll", group, () -> {
            try (feed) {
                poller.run();
            } finally {
                backlog.close();
                ended.complete(null);
            }
        });
    }

    /** Returns the present figures, without asking the broker. */
    public Stats stats() {
        return backlog.stats();
    }

    /**
     * Leaves the group. The events already on the bus get the {@linkplain KafkaEvents.Builder#handoverGrace grace} to
     * settle; those that have not started by then are withdrawn, for the partition's next owner. The stage completes once
     * the offsets are committed and the group is left, for each of which an absent broker gets 5 s. The bus stays open.
     */
    public CompletionStage<Void> closeAsync() {
        stop();
        return ended.minimalCompletionStage();
    }

    /** As {@link #closeAsync}, and waits, except on an event loop. */
    @Override
    public void close() {
        stop();
        if (bus.scheduler().mayBlock()) {
            ended.join();
        }
    }

    void stop() {
        poller.stop();
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    private static void start(String role, String group, Runnable work) {
        new CleanThreads()
                .newThread("domainbus-kafka-" + role + "-" + group, work)
                .start();
    }

    /**
     * What a feed has and has done. The counts are of this feed alone, and include records that it was given again.
     *
     * @param partitions those assigned to this instance now
     * @param paused those of them that are not being read, since enough of their events are waiting
     * @param pending events that are read and not yet settled
     * @param settled events that every subscription has handled, dropped or stored as a dead letter
     * @param undecodable those of the settled that could not be decoded
     * @param skipped records of unknown types that were passed over, as asked
     */
    public record Stats(
            Set<Integer> partitions, Set<Integer> paused, long pending, long settled, long undecodable, long skipped) {}
}
