package io.domainbus.kafka.client;

import static java.util.Objects.requireNonNull;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the brokers know of one topic and of the groups that read it. A call that returns no future blocks. */
public final class Cluster implements AutoCloseable {
    private final String topic;
    private final Admin admin;
    private final CompletableFuture<?> abandoned;

    /** A call that still waits when {@code abandoned} completes throws a {@link CancellationException}. */
    public Cluster(Topic topic, CompletableFuture<?> abandoned) {
        this.topic = topic.name();
        this.abandoned = abandoned;
        admin = topic.newAdmin();
    }

    /** Returns none if the topic does not exist yet. */
    public List<TopicPartition> partitions() {
        try {
            return await(admin.describeTopics(List.of(topic)).allTopicNames()).values().stream()
                    .flatMap(description -> description.partitions().stream())
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
        } catch (UnknownTopicOrPartitionException missing) {
            return List.of();
        }
    }

    /** Asks for the id that tells the topic from an earlier one of its name. Fails if there is no such topic. */
    public CompletableFuture<String> topicId() {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .toCompletionStage()
                .toCompletableFuture()
                .thenApply(found -> requireNonNull(found.get(topic)).topicId().toString());
    }

    /** As {@link #topicId}, and waits. */
    public String awaitTopicId() {
        return await(topicId());
    }

    /** Leaves out a partition that has no such offset. */
    public Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listOffsets(
                                partitions.stream().collect(toMap(identity(), partition -> which)),
                                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        offsets.values().removeIf(offset -> offset < 0);
        return offsets;
    }

    public List<String> groups(Predicate<String> wanted) {
        return groups(ListGroupsOptions.forConsumerGroups(), wanted);
    }

    public List<String> groupsWithoutMembers(Predicate<String> wanted) {
        return groups(ListGroupsOptions.forConsumerGroups().inGroupStates(Set.of(GroupState.EMPTY)), wanted);
    }

    private List<String> groups(ListGroupsOptions which, Predicate<String> wanted) {
        return await(admin.listGroups(which).all()).stream()
                .map(GroupListing::groupId)
                .filter(wanted)
                .toList();
    }

    /** Returns all that these groups have committed in the partitions. */
    public List<Map.Entry<TopicPartition, OffsetAndMetadata>> commits(
            Collection<String> groups, List<TopicPartition> partitions) {
        if (groups.isEmpty()) {
            return List.of();
        }
        var asked = new ListConsumerGroupOffsetsSpec().topicPartitions(partitions);
        return await(admin.listConsumerGroupOffsets(
                                groups.stream().distinct().collect(toMap(identity(), group -> asked)))
                        .all())
                .values()
                .stream()
                .flatMap(commits -> commits.entrySet().stream())
                .filter(commit -> commit.getValue() != null)
                .toList();
    }

    /** Does nothing if the group has members, since only they may commit then. */
    public void commit(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
        try {
            await(admin.alterConsumerGroupOffsets(group, offsets).all());
        } catch (UnknownMemberIdException hasMembers) {
            // Each commits where it starts, as soon as it is given a partition.
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private <T> T await(KafkaFuture<T> call) {
        return await(call.toCompletionStage().toCompletableFuture());
    }

    private <T> T await(CompletableFuture<T> answer) {
        try {
            CompletableFuture.anyOf(answer, abandoned).join();
        } catch (CompletionException failed) {
            throw Failures.unwrap(failed) instanceof RuntimeException cause ? cause : failed;
        }
        if (!answer.isDone()) {
            throw new CancellationException("No broker has answered in time");
        }
        return answer.join();
    }
}
