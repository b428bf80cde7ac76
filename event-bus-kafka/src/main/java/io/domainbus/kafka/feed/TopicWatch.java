package io.domainbus.kafka.feed;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.kafka.client.Cluster;
import io.domainbus.kafka.client.Topic;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Knows the topic's id for all of a feed's subscriptions. A consumer does not tell it, and would read a topic that was deleted and
 * made again from its old offset. Safe to use from any thread.
 */
final class TopicWatch implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Topic topic;
    private final CompletableFuture<?> abandoned;
    private volatile @Nullable String lastSeen;

    @GuardedBy("this")
    private @Nullable Cluster cluster;

    @GuardedBy("this")
    private CompletableFuture<?> lookup = CompletableFuture.completedFuture(null);

    @GuardedBy("this")
    private long lastLookup = System.nanoTime();

    TopicWatch(Topic topic, CompletableFuture<?> abandoned) {
        this.topic = topic;
        this.abandoned = abandoned;
    }

    /** Asks a broker, and waits. */
    String id() {
        String id = cluster().awaitTopicId();
        lastSeen = id;
        return id;
    }

    /** Returns whether another id was seen last. It looks again now and then, without waiting. */
    synchronized boolean doubts(String id) {
        if (lookup.isDone() && System.nanoTime() - lastLookup >= INTERVAL.toNanos()) {
            lastLookup = System.nanoTime();
            lookup = cluster().topicId().thenAccept(found -> lastSeen = found);
        }
        return !id.equals(lastSeen);
    }

    @Override
    public synchronized void close() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private synchronized Cluster cluster() {
        if (cluster == null) {
            cluster = new Cluster(topic, abandoned);
        }
        return cluster;
    }
}
