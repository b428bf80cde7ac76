package io.domainbus.kafka.feed;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.domainbus.kafka.client.Cluster;
import io.domainbus.kafka.client.Topic;
import io.domainbus.spi.Track;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Keeps the places of the service's subscriptions that no instance has. The broker forgets a group's offsets a week after its
 * last member left, or under the newer protocol after its last commit. So this joins each such group for a moment every hour,
 * and commits the same offsets again.
 */
final class Keeper implements Runnable {
    private static final Duration INTERVAL = Duration.ofHours(1);
    private static final Duration TIME_TO_JOIN = Duration.ofSeconds(30);

    private final Topic topic;
    private final Groups groups;
    private final Duration firstWait;
    private final Predicate<String> isOpenHere;
    private final FeedLog log;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    Keeper(Topic topic, Groups groups, Duration firstWait, Predicate<String> isOpenHere) {
        this.topic = topic;
        this.groups = groups;
        this.firstWait = firstWait;
        this.isOpenHere = isOpenHere;
        log = new FeedLog(topic, groups.service());
    }

    /** The future completes once it has left any group that it is in. */
    CompletableFuture<Void> stop() {
        stopped.complete(null);
        return ended;
    }

    @Override
    public void run() {
        try {
            for (Duration wait = firstWait; outlasts(wait); wait = INTERVAL) {
                attempt("the groups without members", this::keepAll);
            }
        } finally {
            ended.complete(null);
        }
    }

    private boolean outlasts(Duration wait) {
        stopped.copy().completeOnTimeout(null, wait.toNanos(), NANOSECONDS).join();
        return !stopped.isDone();
    }

    private void keepAll() {
        try (Cluster cluster = new Cluster(topic, stopped)) {
            List<TopicPartition> partitions = cluster.partitions();
            if (partitions.isEmpty()) {
                return;
            }
            for (String group : cluster.groupsWithoutMembers(isOpenHere.negate().and(groups::includes))) {
                attempt("the group '" + Text.line(group) + "'", () -> {
                    if (!stopped.isDone()
                            && !cluster.commits(List.of(group), partitions).isEmpty()) {
                        keep(group);
                    }
                });
            }
        }
    }

    private void keep(String group) {
        Consumer<?, ?> guest = topic.newGuest(group);
        try {
            guest.subscribe(List.of(topic.name()), new ReadNothing(guest));
            long start = System.nanoTime();
            while (guest.assignment().isEmpty()) {
                if (stopped.isDone() || System.nanoTime() - start > TIME_TO_JOIN.toNanos()) {
                    throw new TimeoutException("It was given no partition");
                }
                var unused = guest.poll(Track.PATIENCE);
            }
            Map<TopicPartition, OffsetAndMetadata> offsets =
                    new HashMap<>(guest.committed(guest.assignment(), Member.BROKER_PATIENCE));
            offsets.values().removeIf(Objects::isNull);
            guest.commitSync(offsets, Member.BROKER_PATIENCE);
        } finally {
            guest.close(CloseOptions.timeout(Member.BROKER_PATIENCE));
        }
        log.warn(
                "keeps the offsets of the group '%s', whose subscription no instance has. Delete the group if it is not to return"
                        .formatted(Text.line(group)));
    }

    private void attempt(String kept, Runnable keeping) {
        try {
            keeping.run();
        } catch (RuntimeException | Error failure) {
            if (!stopped.isDone()) {
                log.warn("could not renew the offsets of " + kept + ", and tries again in an hour", failure);
            }
        }
    }

    private record ReadNothing(Consumer<?, ?> guest) implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
            guest.pause(assigned);
            assigned.forEach(partition -> guest.seek(partition, 0)); // one that has no commit would fail the poll
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> unused) {}
    }
}
