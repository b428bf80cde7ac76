package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.localkafka.LocalKafka;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RebalanceTest extends BrokerTest {
    private final Queue<Step> first = new ConcurrentLinkedQueue<>();
    private final Queue<Step> second = new ConcurrentLinkedQueue<>();

    static List<Map<String, Object>> protocols() {
        return List.of(
                Map.of("heartbeat.interval.ms", 100),
                Map.of("heartbeat.interval.ms", 100, "partition.assignment.strategy", RangeAssignor.class.getName()),
                Map.of("group.protocol", "consumer"));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void instancesJoinAndLeaveUnderLoadWithEachAggregateInOrder(Map<String, Object> protocol) throws Exception {
        createTopic(4);
        Queue<Step> handled = new ConcurrentLinkedQueue<>();
        List<Step> published = new ArrayList<>();
        KafkaPublisher publisher = kafka().publisher();
        Runnable oneMoreRound = () -> {
            int version = published.size() / 100 + 1;
            List<Step> round = Step.rounds(100, version, version);
            publisher.publishAll(round);
            published.addAll(round);
        };

        KafkaEvents.Builder settings = builder().properties(protocol).handoverGrace(PATIENCE);
        KafkaFeed old = feed(settings, bus(handled::add));
        eventually(() -> {
            oneMoreRound.run();
            assertThat(old.stats().settled()).isPositive();
        });
        KafkaFeed young = feed(settings, bus(handled::add));
        eventually(() -> {
            oneMoreRound.run();
            assertThat(young.stats().settled()).isPositive();
        });
        var left = old.closeAsync();
        eventually(() -> {
            oneMoreRound.run();
            assertThat(left).isCompleted();
            assertThat(young.stats().partitions()).hasSize(4);
        });

        eventually(() -> assertThat(committed()).isEqualTo(published.size()));
        assertSameOrderPerAggregate(handled, published);
    }

    @Test
    void aFeedThatClosesWithABacklogLeavesNothingToRepeat() throws Exception {
        createTopic(1);
        List<Step> events = Step.rounds(7, 1, 300);
        append(events);
        CompletableFuture<Void> running = new CompletableFuture<>();
        KafkaFeed old = feed(builder().maxInFlight(20).handoverGrace(PATIENCE), bus(event -> {
            if (first.size() == 550) {
                running.complete(null);
                gate.await();
            }
            first.add(event);
        }));
        running.join();

        var left = old.closeAsync();
        eventually(() -> assertThat(old.stats().pending()).isOne());
        gate.countDown();
        left.toCompletableFuture().join();
        feed(bus(first::add));

        eventually(() -> assertThat(committed()).isEqualTo(2100));
        assertThat(old.stats().settled()).isEqualTo(551);
        assertSameOrderPerAggregate(first, events);
    }

    /** Tells when its consumer asks to join the group. */
    public static final class Joining extends CooperativeStickyAssignor {
        static final Semaphore requests = new Semaphore(0);

        @Override
        public ByteBuffer subscriptionUserData(Set<String> topics) {
            requests.release();
            return super.subscriptionUserData(topics);
        }
    }

    @Test
    void aFeedThatClosesDuringARebalanceLeavesNothingToRepeat() throws Exception {
        createTopic(1);
        append(Step.rounds(1, 1, 3));
        KafkaEvents.Builder settings = builder()
                .handoverGrace(PATIENCE)
                .consumerProperty("heartbeat.interval.ms", 100)
                .consumerProperty("session.timeout.ms", (int) PATIENCE.toMillis())
                .consumerProperty("partition.assignment.strategy", Joining.class.getName());
        KafkaFeed old = feed(settings, bus(event -> gate.await()));
        eventually(() -> assertThat(old.stats().pending()).isEqualTo(3));

        // A member that has joined and polls no more holds up the next rebalance.
        Consumer<?, ?> slow = closing(new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.servers(),
                        "group.id",
                        group + ".steps",
                        "enable.auto.commit",
                        false,
                        "partition.assignment.strategy",
                        CooperativeStickyAssignor.class.getName()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer()));
        slow.subscribe(List.of(topic));
        while (slow.groupMetadata().generationId() < 0) {
            assertThat(slow.poll(Duration.ofMillis(20))).isEmpty();
        }
        Joining.requests.drainPermits();
        settings.consumerProperty("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
        feed(settings, bus(second::add));
        Joining.requests.acquire();

        gate.countDown();
        eventually(() -> assertThat(old.stats().settled()).isEqualTo(3));
        var left = old.closeAsync();
        eventually(() -> assertThat(old.stats().partitions()).isEmpty());
        slow.unsubscribe();
        left.toCompletableFuture().join();

        append(List.of(Step.of("a0", 4)));
        eventually(() -> assertThat(committed()).isEqualTo(4));
        assertThat(second).map(Step::label).containsExactly("a0:4");
    }

    @Test
    void aRevokedPartitionWithdrawsWhatHasNotStarted() throws Exception {
        createTopic(2);
        List<Step> events = Step.rounds(20, 1, 1);
        publish(events);
        EventBus blocked = bus(event -> {
            first.add(event);
            gate.await();
        });
        KafkaFeed old = feed(blocked);
        eventually(() -> assertThat(old.stats().pending()).isEqualTo(20));
        eventually(() -> assertThat(first).hasSize(1));

        KafkaFeed young = feed(bus(second::add));
        eventually(() -> assertThat(young.stats().partitions()).hasSize(1));
        gate.countDown();
        eventually(() -> assertThat(committed()).isEqualTo(20));

        List<Step> kept =
                events.stream().filter(event -> isIn(old, event.aggregateId())).toList();
        Step running = first.remove();
        assertThat(first)
                .containsExactlyInAnyOrderElementsOf(
                        kept.stream().filter(event -> !event.equals(running)).toList());
        assertThat(second).hasSize(20 - kept.size()).doesNotContainAnyElementsOf(kept);
    }

    @Test
    void aMemberThatWasThrownOutWithdrawsItsEventsAndGetsThemAgain() throws Exception {
        createTopic(1);
        List<Step> events = Step.rounds(5, 1, 3);
        append(events);
        EventBus blocked = bus(event -> {
            first.add(event);
            gate.await();
        });
        Queue<String> log = feedLog();
        KafkaFeed feed = feed(blocked);
        eventually(() -> assertThat(feed.stats().pending()).isEqualTo(15));
        eventually(() -> assertThat(first).hasSize(1));

        broker.admin()
                .removeMembersFromConsumerGroup(group + ".steps", new RemoveMembersFromConsumerGroupOptions())
                .all()
                .get();

        eventually(() -> assertThat(log).anyMatch(line -> line.endsWith("has partitions []")));
        gate.countDown();
        eventually(() -> assertThat(committed()).isEqualTo(15));
        assertThat(first.remove()).as("the one that was running is repeated").isEqualTo(events.get(0));
        assertSameOrderPerAggregate(first, events);
    }

    @Test
    void anAggregateParkedOnOneInstanceStaysParkedWhenItsPartitionMoves() throws Exception {
        createTopic(2);
        AtomicBoolean broken = new AtomicBoolean(true);
        KafkaFeed old = feed(bus(event -> {
            if (broken.get()) {
                throw new IllegalStateException("not yet");
            }
            first.add(event);
        }));
        // The second bus starts now, so it can learn of the dead letters only when it gains a partition.
        EventBus heir = bus(second::add);
        KafkaFeed young = feed(heir);
        eventually(() -> assertThat(List.of(old, young))
                .allMatch(feed -> feed.stats().partitions().size() == 1));
        List<String> ids = aggregatesOf(old);
        String parked = ids.get(0);
        publish(List.of(Step.of(parked, 1), Step.of(parked, 2)));
        eventually(() -> assertThat(committed()).isEqualTo(2));

        old.close();
        publish(List.of(Step.of(parked, 3), Step.of(ids.get(1), 1)));

        eventually(() -> assertThat(committed()).isEqualTo(4));
        assertThat(second).map(Step::aggregateId).containsExactly(ids.get(1));
        subscription(heir).redrive(parked).toCompletableFuture().join();
        assertThat(second).map(Step::aggregateVersion).containsExactly(1L, 1L, 2L, 3L);
        assertThat(first).isEmpty();
    }

    @Test
    void aRedriveMayBeAskedOfAnInstanceThatLacksThePartition() throws Exception {
        createTopic(2);
        AtomicBoolean broken = new AtomicBoolean(true);
        KafkaFeed owner = feed(bus(event -> {
            if (broken.get()) {
                throw new IllegalStateException("not yet");
            }
            first.add(event);
        }));
        EventBus other = bus(second::add);
        KafkaFeed bystander = feed(other);
        eventually(() -> assertThat(List.of(owner, bystander))
                .allMatch(feed -> feed.stats().partitions().size() == 1));
        Step event = Step.of(aggregatesOf(owner).get(0), 1);
        publish(List.of(event));
        eventually(() -> assertThat(other.deadLetters().size()).isOne());

        broken.set(false);
        subscription(other).redrive(event.aggregateId()).toCompletableFuture().join();

        assertThat(Stream.concat(first.stream(), second.stream())).containsExactly(event);
        assertThat(other.deadLetters().size()).isZero();
    }

    @Test
    void aMemberThatIsCutOffForASessionStartsNoFurtherEvent() throws Exception {
        createTopic(1);
        List<Step> events = Step.rounds(5, 1, 3);
        append(events);
        Queue<String> log = feedLog();
        KafkaFeed feed = feed(
                builder().consumerProperty("heartbeat.interval.ms", 100).consumerProperty("session.timeout.ms", 4000),
                bus(event -> {
                    first.add(event);
                    gate.await();
                }));
        eventually(() -> assertThat(first).hasSize(1));
        log.clear();

        broker.stop();
        eventually(() -> assertThat(log).anyMatch(line -> line.contains("starts no further event")));
        gate.countDown();

        eventually(() -> assertThat(feed.stats().pending()).isZero());
        assertThat(first).hasSize(1);
        broker.resume();
        eventually(() -> assertThat(first).containsAll(events));
        assertSameOrderPerAggregate(first.stream().distinct().toList(), events);
    }

    @Test
    void aBrokerThatTakesLittleMetadataGetsPlainOffsets() throws Exception {
        LocalKafka strict = closing(LocalKafka.start(Map.of("offset.metadata.max.bytes", "8")));
        strict.createTopic(topic, 1, Map.of());
        KafkaEvents kafka = closing(builder()
                .bootstrapServers(strict.servers())
                .handoverGrace(Duration.ZERO)
                .build());
        Queue<String> log = feedLog();
        kafka.feed(group, bus(event -> {
            if (event.aggregateVersion() == 2) {
                gate.await();
            }
        }));

        kafka.publisher().publishAll(Step.rounds(1, 1, 3));

        eventually(() -> assertThat(log).anyMatch(line -> line.contains("commits plain offsets")));
        eventually(() -> assertThat(strict.admin()
                        .listConsumerGroupOffsets(group + ".steps")
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .values())
                .map(OffsetAndMetadata::offset)
                .containsExactly(1L));
    }

    @Test
    void partitionsThatAreAddedLaterAreReadFromTheirStart() throws Exception {
        createTopic(1);
        KafkaFeed feed = feed(builder().property("metadata.max.age.ms", 200), bus(first::add));
        eventually(() -> assertThat(feed.stats().partitions()).hasSize(1));

        broker.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                .all()
                .get();
        broker.awaitLeadership(topic, 3);
        publish(Step.rounds(20, 1, 1));

        eventually(() -> assertThat(feed.stats().partitions()).hasSize(3));
        eventually(() -> assertThat(first).hasSize(20));
    }

    private static List<String> aggregatesOf(KafkaFeed feed) {
        return IntStream.range(0, 20)
                .mapToObj(i -> "a" + i)
                .filter(id -> isIn(feed, id))
                .toList();
    }

    private static boolean isIn(KafkaFeed feed, String aggregateId) {
        return feed.stats().partitions().contains(partitionOf(aggregateId, 2));
    }
}
