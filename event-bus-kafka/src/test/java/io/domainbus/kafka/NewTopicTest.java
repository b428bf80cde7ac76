package io.domainbus.kafka;

import static io.domainbus.Health.Problem.Kind.MISSED_EVENTS;
import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.domainbus.EventBus;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A topic is deleted and made again, and has more records than before when the feed next reads it. */
class NewTopicTest extends BrokerTest {
    private final List<Step> later = Step.rounds(1, 101, 200);
    private final Queue<Step> handled = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void makeTopic() throws Exception {
        createTopic(1);
    }

    @Test
    void subscriptionsThatRunReadItFromItsStart() throws Exception {
        Queue<Step> cached = new ConcurrentLinkedQueue<>();
        EventBus bus = bus(event -> {
            gate.await();
            handled.add(event);
        });
        KafkaFeed feed = feed(builder().maxInFlight(2), bus);
        bus.subscribe(Step.class, named("cache").onEveryInstance(), event -> {
            cached.add(event);
            gate.await();
        });
        append(Step.rounds(6, 1, 1));
        eventually(() -> assertThat(feed.stats().paused()).isNotEmpty());
        eventually(() -> assertThat(cached).isNotEmpty());

        makeAgain();
        gate.countDown();

        eventually(() ->
                assertThat(handled).endsWith(later.get(0), later.subList(1, 100).toArray(Step[]::new)));
        eventually(() ->
                assertThat(cached).endsWith(later.get(0), later.subList(1, 100).toArray(Step[]::new)));
        eventually(() -> assertThat(problems(bus)).contains(MISSED_EVENTS));
    }

    /** The broker drops a deleted topic's commits, but a member that has not noticed yet writes its own again. */
    @Test
    void aCommitOfTheOldTopicDoesNotCount() throws Exception {
        append(Step.rounds(1, 1, 6));
        KafkaFeed old = feed(bus(event -> {}));
        eventually(() -> assertThat(committed()).isEqualTo(6));
        old.close();
        Map<TopicPartition, OffsetAndMetadata> stale = broker.admin()
                .listConsumerGroupOffsets(group + ".steps")
                .partitionsToOffsetAndMetadata()
                .get();
        makeAgain();
        eventually(() -> assertThat(committed()).isZero());
        broker.admin().alterConsumerGroupOffsets(group + ".steps", stale).all().get();
        Queue<String> log = feedLog();
        EventBus bus = bus(handled::add);

        feed(bus);

        eventually(() -> assertThat(committed()).isEqualTo(100));
        assertThat(handled).containsExactlyElementsOf(later);
        eventually(() -> assertThat(problems(bus)).contains(MISSED_EVENTS));
        assertThat(log).anyMatch(line -> line.contains("deleted and made again"));
    }

    private void makeAgain() throws Exception {
        broker.admin().deleteTopics(List.of(topic)).all().get();
        eventually(() -> assertThatCode(() -> createTopic(1)).doesNotThrowAnyException());
        // The broker may still serve the old topic, which is not empty, when the controller has answered.
        TopicPartition partition = new TopicPartition(topic, 0);
        eventually(() -> assertThat(broker.admin()
                        .listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition))
                .succeedsWithin(PATIENCE)
                .matches(end -> end.offset() == 0));
        append(later);
    }
}
