package io.domainbus.kafka;

import io.domainbus.spi.Feed;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** One consumer's time in the group, with the partitions that come and go. All of it runs on the polling thread. */
final class Member implements ConsumerRebalanceListener, AutoCloseable {
    /** What the unsettled events may take, shared equally among the partitions. */
    static final long MAX_BYTES = 32L << 20;

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration POLL_WHILE_PAUSED = Duration.ofMillis(10);
    private static final Duration BROKER_PATIENCE = Duration.ofSeconds(5);

    private final Topic topic;
    private final FeedSettings settings;
    private final Consumer<String, byte[]> consumer;
    private final Feed feed;
    private final Backlog backlog;
    private final FeedLog log;
    private final Commits commits;
    private final Silence silence;
    private final Map<TopicPartition, Partition> partitions = new HashMap<>();

    private Claim claim = new Claim(Set.of(), 1);
    private long turns;

    Member(Topic topic, String group, FeedSettings settings, Feed feed, Backlog backlog, FeedLog log) {
        this.topic = topic;
        this.settings = settings;
        this.feed = feed;
        this.backlog = backlog;
        this.log = log;
        consumer = topic.newConsumer(group);
        commits = new Commits(consumer, log);
        silence = new Silence(consumer, log);
        consumer.subscribe(List.of(topic.name()), this);
    }

    void poll() {
        boolean anyPaused = false;
        for (Partition partition : partitions.values()) {
            anyPaused |= partition.steer(consumer, MAX_BYTES / partitions.size());
        }
        ConsumerRecords<String, byte[]> records = consumer.poll(anyPaused ? POLL_WHILE_PAUSED : POLL);
        for (Partition partition : partitions.values()) {
            turns = partition.read(records, topic.format(), turns);
        }
    }

    /** Does what is due now and then. */
    void tend() {
        commits.start(partitions.values());
        silence.check();
        try {
            claimAggregates(countPartitions(Duration.ZERO)); // the topic may have grown, with none of it for us
        } catch (TimeoutException brokerAway) {
            // The count that we have stands until it is back.
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        assigned.forEach(id -> partitions.computeIfAbsent(id, key -> new Partition(id, backlog)));
        claimAggregates(countPartitions(BROKER_PATIENCE));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        List<Partition> leaving = remove(revoked);
        leaving.forEach(Partition::cutOff);
        try {
            backlog.awaitSettled(leaving.stream().map(each -> each.share).toList(), settings.grace());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        letGo(leaving);
        commits.finish(leaving, BROKER_PATIENCE);
    }

    /** Another instance may have them already, so there is no grace and no commit. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        letGo(remove(lost));
    }

    @Override
    public void close() {
        try {
            onPartitionsRevoked(List.copyOf(partitions.keySet()));
        } finally {
            consumer.close(CloseOptions.timeout(BROKER_PATIENCE));
        }
    }

    private List<Partition> remove(Collection<TopicPartition> ids) {
        return ids.stream().map(partitions::remove).filter(Objects::nonNull).toList();
    }

    private void letGo(List<Partition> leaving) {
        leaving.forEach(partition -> backlog.withdraw(partition.share));
        claimAggregates(claim.partitionCount());
    }

    private int countPartitions(Duration limit) {
        return partitions.isEmpty()
                ? claim.partitionCount()
                : Math.max(1, consumer.partitionsFor(topic.name(), limit).size());
    }

    /** Tells the bus whose dead letters it looks after, which also has it reload the parked aggregates. */
    private void claimAggregates(int partitionCount) {
        Set<Integer> numbers = new TreeSet<>();
        partitions.keySet().forEach(id -> numbers.add(id.partition()));
        Claim next = new Claim(numbers, partitionCount);
        if (!next.equals(claim)) {
            claim = next;
            feed.own(next::covers);
            log.info("has partitions " + numbers + " of " + partitionCount);
        }
    }

    private record Claim(Set<Integer> partitions, int partitionCount) {
        boolean covers(String aggregateId) {
            return partitions.contains(RecordFormat.partitionOf(aggregateId, partitionCount));
        }
    }
}
