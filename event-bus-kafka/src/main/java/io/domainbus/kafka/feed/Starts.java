package io.domainbus.kafka.feed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.domainbus.SubscriptionOptions;
import io.domainbus.kafka.client.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Decides where each of a feed's subscriptions starts, and records that for a new name. Safe to use from any thread. */
final class Starts {
    private final Groups groups;
    private final Instant youngUntil;

    /** How far any of the service's groups had come in each partition, before this feed moved any. */
    private final AtomicReference<@Nullable Map<TopicPartition, Long>> furthest = new AtomicReference<>();

    Starts(Groups groups, Duration youth) {
        this.groups = groups;
        youngUntil = Instant.now().plus(youth);
    }

    /** Returns where to start in a partition that has no commit. One that is left out is new, and is read from its start. */
    Map<TopicPartition, OffsetAndMetadata> find(Seat seat, Cluster cluster) {
        SubscriptionOptions options = seat.recipient.options();
        List<TopicPartition> partitions = cluster.partitions();
        if (partitions.isEmpty()) {
            furthest.compareAndSet(null, Map.of());
            return Map.of();
        }
        seat.topicId = cluster.awaitTopicId();
        if (options.isOnEveryInstance()) {
            return asCommits(since(seat.opened, cluster, partitions));
        }
        if (furthest.get() == null) {
            furthest.compareAndSet(
                    null,
                    cluster.commits(cluster.groups(groups::includes), partitions).stream()
                            .collect(toMap(
                                    Map.Entry::getKey,
                                    commit -> commit.getValue().offset(),
                                    Math::max)));
        }
        Map<TopicPartition, OffsetAndMetadata> starts = least(List.of(seat.group), cluster, partitions);
        if (starts.isEmpty()) {
            starts = asCommits(cluster.offsets(partitions, OffsetSpec.earliest()));
            starts.putAll(forNewName(seat, cluster, partitions, starts));
            cluster.commit(seat.group, starts);
            seat.log.info("has no offsets, and starts at " + describe(starts));
        }
        return starts;
    }

    private Map<TopicPartition, OffsetAndMetadata> forNewName(
            Seat seat,
            Cluster cluster,
            List<TopicPartition> partitions,
            Map<TopicPartition, OffsetAndMetadata> earliest) {
        SubscriptionOptions options = seat.recipient.options();
        var former = least(options.formerNames().stream().map(groups::of).toList(), cluster, partitions);
        if (!former.isEmpty() || options.isFromStart()) {
            return former;
        } else if (seat.opened.isAfter(youngUntil)) {
            return asCommits(since(seat.opened, cluster, partitions));
        }
        var single = least(List.of(groups.single()), cluster, partitions);
        if (!single.isEmpty()) {
            return single;
        }
        // Other instances may have gone on since this process started, so the records' times have a say too.
        Map<TopicPartition, Long> starts = since(seat.processStart, cluster, partitions);
        Map<TopicPartition, Long> reached = requireNonNull(furthest.get());
        starts.replaceAll((partition, offset) -> Math.min(offset, reached.getOrDefault(partition, 0L)));
        if (reached.isEmpty() && earliest.values().stream().anyMatch(first -> first.offset() > 0)) {
            seat.log.warn(
                    "starts at the earliest record that is left, since the broker has no offsets of its service. If the"
                            + " service has run before, they have expired, and it may have missed events");
        }
        earliest.forEach((partition, first) -> starts.merge(partition, first.offset(), Math::max));
        return asCommits(starts);
    }

    /** Returns the offset of each partition's first record from that time on, or of its end. */
    private static Map<TopicPartition, Long> since(Instant time, Cluster cluster, List<TopicPartition> partitions) {
        Map<TopicPartition, Long> offsets = cluster.offsets(partitions, OffsetSpec.latest());
        cluster.offsets(partitions, OffsetSpec.forTimestamp(time.toEpochMilli()))
                .forEach((partition, offset) -> offsets.merge(partition, offset, Math::min));
        return offsets;
    }

    /** What one group has finished beyond its offset another may not have, so of several only the offset counts. */
    private static Map<TopicPartition, OffsetAndMetadata> least(
            List<String> groups, Cluster cluster, List<TopicPartition> partitions) {
        return cluster.commits(groups, partitions).stream()
                .collect(toMap(
                        Map.Entry::getKey,
                        Map.Entry::getValue,
                        (one, other) -> new OffsetAndMetadata(Math.min(one.offset(), other.offset()))));
    }

    private static Map<TopicPartition, OffsetAndMetadata> asCommits(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
        return commits;
    }

    private static List<String> describe(Map<TopicPartition, OffsetAndMetadata> starts) {
        return starts.entrySet().stream()
                .map(start ->
                        start.getKey().partition() + "@" + start.getValue().offset())
                .sorted()
                .toList();
    }
}
