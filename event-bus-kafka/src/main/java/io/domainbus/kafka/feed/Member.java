package io.domainbus.kafka.feed;

import static java.util.Objects.requireNonNull;

import io.domainbus.kafka.client.Versions;
import io.domainbus.spi.Track;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * One consumer's time with a subscription, and the partitions that come and go. A subscription on every instance has no group,
 * and takes all partitions. All of it runs on the polling thread.
 */
final class Member implements ConsumerRebalanceListener, AutoCloseable {
    private static final Duration SHORT_POLL = Duration.ofMillis(1);
    static final Duration BROKER_PATIENCE = Duration.ofSeconds(5);
    private static final String NEW_TOPIC =
            "finds that the topic was deleted and made again. It has missed whatever it had"
                    + " not handled of the old one, and reads the new one from its start";

    private final Seat seat;
    private final Map<TopicPartition, OffsetAndMetadata> starts;
    private final TopicWatch watch;
    private final Versions versions;
    private final Consumer<byte[], byte[]> consumer;
    private final Commits commits;
    private final Map<TopicPartition, Partition> partitions = new HashMap<>();
    private boolean subscribed;
    private boolean joined;
    private Object answers = 0.0;
    private long nextTending = System.nanoTime();

    /** {@code starts} is for the partitions that have no commit. Without a group, it keeps the progress for the next member. */
    Member(Seat seat, Map<TopicPartition, OffsetAndMetadata> starts, TopicWatch watch) {
        this.seat = seat;
        this.starts = starts;
        this.watch = watch;
        versions = Versions.of(seat.recipient, seat.topic.format().types(), seat.processStart);
        consumer = seat.topic.newConsumer(seat.isShared() ? seat.group : null, versions);
        commits = new Commits(consumer, seat.topic.settings().session(), seat.log);
    }

    /** Does a little work, or waits a little for some. */
    void step() {
        if (System.nanoTime() - nextTending >= 0) {
            nextTending = System.nanoTime() + seat.settings.tending().toNanos();
            tend();
        }
        if (!subscribed) {
            LockSupport.parkNanos(Track.PATIENCE.toNanos());
            return;
        }
        partitions.values().forEach(Partition::steer);
        boolean hurry = partitions.values().stream().anyMatch(Partition::isInAHurry);
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(hurry ? SHORT_POLL : Track.PATIENCE);
            partitions.values().forEach(partition -> partition.read(records));
        } catch (OffsetOutOfRangeException gap) {
            if (!startOverIfTopicIsNew()) {
                gap.offsetOutOfRangePartitions().forEach((id, offset) -> recover(id, offset, gap));
            }
        }
    }

    /** Starts nothing more, and returns whether all that had started has settled. */
    boolean windDown() {
        return windDown(partitions.values());
    }

    /**
     * Makes the last commit of a clean stop. A group refuses commits while it rebalances, so this takes part until that is over.
     * A dead member can draw that out for a session's length.
     */
    void leave() {
        if (!seat.isShared()) {
            return;
        }
        partitions.values().forEach(this::stop);
        long deadline = System.nanoTime() + seat.topic.settings().session().toNanos();
        while (!commits.finish(partitions.values(), System.nanoTime() - deadline < 0)) {
            step();
        }
        release(List.copyOf(partitions.values()));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        joined = true;
        commits.assigned();
        nextTending = System.nanoTime();
        if (assigned.isEmpty()) {
            return;
        }
        startOverIfTopicIsNew();
        Map<TopicPartition, OffsetAndMetadata> committed =
                seat.isShared() ? consumer.committed(Set.copyOf(assigned), BROKER_PATIENCE) : Map.of();
        for (TopicPartition id : assigned) {
            OffsetAndMetadata start = committed.get(id) != null ? committed.get(id) : starts.get(id);
            Bookmark bookmark = start != null ? Bookmark.read(start) : Bookmark.at(firstOffset(id));
            if (bookmark.topicId() == null || bookmark.topicId().equals(seat.topicId)) {
                open(id, bookmark);
            } else {
                seat.reportLoss(NEW_TOPIC);
                open(id, Bookmark.at(0));
            }
        }
        logPartitions();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        giveUp(revoked, seat.settings.grace());
    }

    /** Another instance may have them already, so there is no grace and no commit. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        joined = false;
        release(find(lost));
    }

    /** One that is leaving has had its grace. */
    @Override
    public void close() {
        seat.reading = false;
        try {
            giveUp(partitions.keySet(), seat.leaving ? Duration.ZERO : seat.settings.grace());
        } finally {
            consumer.close(CloseOptions.timeout(BROKER_PATIENCE));
        }
    }

    private void tend() {
        if (!seat.isShared()) {
            takeAllPartitions();
        } else if (subscribed) {
            commits.start(partitions.values());
        } else {
            consumer.subscribe(List.of(seat.topic.name()), this);
            subscribed = true;
        }
        if (!partitions.isEmpty() && watch.doubts(requireNonNull(seat.topicId))) {
            startOverIfTopicIsNew();
        }
        for (Partition partition : partitions.values()) {
            if (holds() && !seat.leaving) {
                partition.track.resume();
            }
            partition.measureLag();
        }
        noteAnswers();
        seat.reading = subscribed && (holds() || isSpare());
        seat.failure = seat.reading ? null : seat.failure;
    }

    /** To its caller, a consumer without a broker only seems to be idle. Its count of responses tells the two apart. */
    private void noteAnswers() {
        Object total = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("response-total")
                        && metric.metricName().group().equals("consumer-metrics"))
                .map(Metric::metricValue)
                .findAny()
                .orElse(answers);
        if (!total.equals(answers)) {
            answers = total;
            seat.lastHeard = Instant.now();
        }
    }

    /** Returns whether the group has given the topic's partitions to others. Such a member has no commit to prove its place. */
    private boolean isSpare() {
        return joined && partitions.isEmpty() && !allPartitions().isEmpty();
    }

    /** Returns none if the topic is missing, or no broker has told of it. */
    private List<TopicPartition> allPartitions() {
        try {
            return consumer.partitionsFor(seat.topic.name(), subscribed ? Duration.ZERO : BROKER_PATIENCE).stream()
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList();
        } catch (TimeoutException brokerAway) {
            return List.of();
        }
    }

    private void takeAllPartitions() {
        List<TopicPartition> all = allPartitions();
        if (all.size() > partitions.size()) {
            consumer.assign(all);
            subscribed = true;
            onPartitionsAssigned(
                    all.stream().filter(id -> !partitions.containsKey(id)).toList());
        }
    }

    /** Returns whether the topic is another than the one that it has read so far. */
    private boolean startOverIfTopicIsNew() {
        String before = seat.topicId;
        seat.topicId = watch.id();
        if (before == null || before.equals(seat.topicId)) {
            return false;
        }
        starts.clear();
        seat.reportLoss(NEW_TOPIC);
        List<Partition> stale = List.copyOf(partitions.values());
        release(stale);
        stale.forEach(partition -> open(partition.id, Bookmark.at(0)));
        return true;
    }

    /** Goes on from an offset that the partition does not have: retention has removed it, or the log has gone back. */
    private void recover(TopicPartition id, long offset, OffsetOutOfRangeException gap) {
        Partition partition = requireNonNull(partitions.get(id));
        long first = firstOffset(id);
        if (offset < first) {
            partition.skipTo(first);
            return;
        }
        OffsetAndMetadata divergence = gap instanceof LogTruncationException truncation
                ? truncation.divergentOffsets().get(id)
                : null;
        long start = divergence == null
                ? first
                : Math.min(divergence.offset(), partition.track.progress().settled() + 1);
        seat.log.error("finds that partition %d has gone back, and no longer has offset %d. It reads again from %d"
                .formatted(id.partition(), offset, start));
        release(List.of(partition));
        open(id, Bookmark.at(start));
    }

    private boolean holds() {
        return !seat.isShared() || commits.isMember();
    }

    private long firstOffset(TopicPartition id) {
        return requireNonNull(
                consumer.beginningOffsets(List.of(id), BROKER_PATIENCE).get(id));
    }

    private void open(TopicPartition id, Bookmark from) {
        Partition partition = new Partition(id, from, seat, versions, consumer, this::holds);
        partitions.put(id, partition);
        seat.tally.opened(partition);
    }

    private void giveUp(Collection<TopicPartition> ids, Duration grace) {
        List<Partition> leaving = find(ids);
        try {
            long start = System.nanoTime();
            while (!windDown(leaving) && System.nanoTime() - start < grace.toNanos()) {
                LockSupport.parkNanos(Track.PATIENCE.toNanos() / 10);
            }
        } finally {
            release(leaving);
        }
        if (seat.isShared()) {
            commits.finish(leaving, false);
        } else {
            starts.putAll(Commits.offsets(leaving, Integer.MAX_VALUE));
        }
    }

    private static boolean windDown(Collection<Partition> leaving) {
        leaving.forEach(partition -> partition.track.pause());
        return leaving.stream().allMatch(Partition::isQuiet);
    }

    private void release(List<Partition> leaving) {
        for (Partition partition : leaving) {
            partitions.remove(partition.id);
            stop(partition);
        }
        if (!leaving.isEmpty()) {
            logPartitions();
        }
    }

    private void stop(Partition partition) {
        partition.track.close();
        seat.tally.closed(partition);
    }

    private List<Partition> find(Collection<TopicPartition> ids) {
        return ids.stream().map(partitions::get).filter(Objects::nonNull).toList();
    }

    private void logPartitions() {
        seat.log.info("has partitions "
                + partitions.keySet().stream()
                        .map(TopicPartition::partition)
                        .sorted()
                        .toList());
    }
}
