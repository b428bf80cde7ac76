package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BufferPolicy;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventCodec;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.kafka.feed.Bookmark;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.vertx.VertxEventBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class KafkaFeedTest extends BrokerTest {
    private final Queue<Step> handled = new ConcurrentLinkedQueue<>();

    @Test
    void aNewGroupGetsEveryEarlierEventInOrderAndCommitsThemAll() throws Exception {
        createTopic(3);
        List<Step> events = Step.rounds(40, 1, 50);
        publish(events);
        EventBus bus = bus();
        bus.subscribe(Step.class, named("all").concurrency(8), handled::add);

        KafkaFeed feed = feed(bus);

        eventually(() -> assertThat(committed()).isEqualTo(2000));
        assertSameOrderPerAggregate(handled, events);
        eventually(() ->
                assertThat(feed.stats()).isEqualTo(new KafkaFeed.Stats(Set.of(0, 1, 2), Set.of(), 0, 2000, 0, 0, 0)));
    }

    @Test
    void theAggregatesOfOnePartitionRunAtOnce() throws Exception {
        createTopic(1);
        publish(Step.rounds(64, 1, 1));
        CyclicBarrier allRunning = new CyclicBarrier(64);
        EventBus bus = bus();
        bus.subscribe(Step.class, named("wide").concurrency(64), event -> {
            allRunning.await();
            handled.add(event);
        });

        feed(bus);

        eventually(() -> assertThat(handled).hasSize(64));
    }

    @Test
    void anOffsetIsCommittedOnlyWhenEverythingBeforeItIsSettled() throws Exception {
        createTopic(1);
        append(List.of(Step.of("a", 1), Step.of("b", 1), Step.of("stuck", 1), Step.of("a", 2), Step.of("b", 2)));
        KafkaFeed feed = feed(builder().handoverGrace(Duration.ofMillis(100)), busWithStuckAggregate());

        eventually(() -> assertThat(feed.stats().settled()).isEqualTo(4));
        eventually(() -> assertThat(committed()).isEqualTo(2));
        feed.close();

        assertThat(committed()).isEqualTo(2);
    }

    @Test
    void aFailingAggregateIsParkedWhileTheRestOfItsPartitionGoesOn() throws Exception {
        createTopic(1);
        publish(Step.rounds(5, 1, 10));
        AtomicBoolean broken = new AtomicBoolean(true);
        EventBus bus = bus();
        Subscription subscription = bus.subscribe(Step.class, named("picky").retry(RetryPolicy.none()), event -> {
            if (broken.get() && Step.label(event).equals("a0:3")) {
                throw new IllegalStateException("not yet");
            }
            handled.add(event);
        });

        feed(bus);

        eventually(() -> assertThat(committed()).isEqualTo(50));
        assertThat(handled).hasSize(42);
        broken.set(false);
        subscription.redrive("a0").toCompletableFuture().join();
        assertSameOrderPerAggregate(handled, Step.rounds(5, 1, 10));
    }

    @Test
    void aStuckAggregateWithMoreEventsThanFitInMemoryStopsNoOther() throws Exception {
        createTopic(1);
        List<Step> events = new ArrayList<>();
        for (int version = 1; version <= 2000; version++) { // 100 MB, and twice what the bus's buffer takes
            events.addAll(List.of(Step.of("stuck", version, 50_000), Step.of("other", version)));
        }
        append(events);

        KafkaFeed feed = feed(busWithStuckAggregate());

        eventually(() -> assertThat(feed.stats().settled()).isEqualTo(2000));
        assertThat(feed.stats().pending()).isLessThan(100);
        assertThat(committed()).isZero();
        gate.countDown();
        eventually(() -> assertThat(committed()).isEqualTo(4000));
        assertSameOrderPerAggregate(handled, events);
    }

    @Test
    void aFullBufferPausesThePartitionWhileTheFeedStaysInItsGroup() throws Exception {
        createTopic(1);
        List<Step> events = IntStream.range(0, 3000)
                .mapToObj(i -> Step.of("a" + i, 1, 20_000))
                .toList();
        append(events);
        EventBus bus = bus();
        bus.subscribe(Step.class, named("all"), event -> {
            gate.await();
            handled.add(event);
        });

        KafkaFeed feed = feed(builder().consumerProperty("heartbeat.interval.ms", 100), bus);

        eventually(() -> assertThat(feed.stats().paused()).containsExactly(0));
        assertThat(feed.stats().pending()).isLessThan(250);
        feed(busWithStuckAggregate());
        eventually(() -> assertThat(describeGroup())
                .as("a rebalance, which ends only if every member polls")
                .matches(state -> state.groupState() == GroupState.STABLE
                        && state.members().size() == 2));
        assertThat(feed.stats().paused()).containsExactly(0);
        gate.countDown();
        eventually(() -> assertThat(committed()).isEqualTo(3000));
        assertThat(handled).containsExactlyElementsOf(events);
    }

    @Test
    void aTinyBufferRefusesNothing() throws Exception {
        createTopic(1);
        List<Step> events = Step.rounds(6, 1, 20);
        publish(events);
        EventBus bus = closing(
                busBuilder(Step.CODEC).publishTimeout(Duration.ofMillis(1)).build());
        bus.subscribe(Step.class, named("tiny").buffer(BufferPolicy.bounded(2)), event -> {
            gate.await();
            handled.add(event);
        });

        KafkaFeed feed = feed(bus);

        eventually(() -> assertThat(feed.stats().pending()).isEqualTo(120));
        gate.countDown();
        eventually(() -> assertThat(committed()).isEqualTo(120));
        assertSameOrderPerAggregate(handled, events);
    }

    @Test
    void aSlowInlineHandlerDoesNotStopThePolling() throws Exception {
        createTopic(1);
        publish(List.of(Step.of("a", 1)));
        EventBus bus = bus();
        bus.subscribe(Step.class, named("inline").inline(), event -> {
            handled.add(event);
            gate.await();
        });
        KafkaFeed feed = feed(bus);
        eventually(() -> assertThat(handled).hasSize(1));

        publish(List.of(Step.of("a", 2)));

        eventually(() -> assertThat(feed.stats().pending()).isEqualTo(2));
        gate.countDown();
        eventually(() -> assertThat(handled).map(Step::label).containsExactly("a:1", "a:2"));
    }

    @Test
    void theEventsOfAnAbortedTransactionAreNotDelivered() throws Exception {
        createTopic(1);
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.servers(), "transactional.id", topic),
                new StringSerializer(),
                new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(recordOf(Step.of("aborted", 1))).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(recordOf(Step.of("committed", 1))).get();
            producer.commitTransaction();
        }

        feed(busWithStuckAggregate());

        eventually(
                () -> assertThat(committed()).as("two records and two markers").isEqualTo(4));
        assertThat(handled).map(Step::label).containsExactly("committed:1");
    }

    @Test
    void anErrorOnThePollingThreadLosesNothing() throws Exception {
        createTopic(1);
        append(List.of(Step.of("a", 1)));
        send(List.of(CloudEventsTest.record(topic, "b", "{}", "ce_id", "1", "ce_type", "other.kind")));
        append(List.of(Step.of("a", 2)));
        Queue<String> log = feedLog();
        AtomicBoolean failed = new AtomicBoolean();
        Predicate<String> failsOnce = type -> {
            if (!failed.getAndSet(true)) {
                throw new AssertionError("bad luck");
            }
            return true;
        };

        feed(builder().skipUnknownTypes(failsOnce), busWithStuckAggregate());

        eventually(() -> assertThat(committed()).isEqualTo(3));
        assertThat(handled).map(Step::label).containsExactly("a:1", "a:2");
        assertThat(log).anyMatch(line -> line.contains("will join its group again") && line.contains("bad luck"));
    }

    @Test
    void aCodecThatThrowsAnErrorOrAnExceptionLosesNothing() throws Exception {
        createTopic(1);
        append(List.of(Step.of("a", 1), Step.of("a", 2), Step.of("b", 1, 3)));
        AtomicBoolean failed = new AtomicBoolean();
        EventCodec moody = JacksonEventCodec.of(Step.class).withUpcaster("test.step", data -> {
            if (!failed.getAndSet(true)) {
                throw new AssertionError("bad luck");
            } else if (!data.get("note").asText().isEmpty()) {
                throw new IllegalStateException("never");
            }
        });
        EventBus bus = closing(busBuilder(moody).build());
        bus.subscribe(Step.class, named("all"), handled::add);

        feed(builder().codec(moody), bus);

        eventually(() -> assertThat(committed()).isEqualTo(3));
        assertThat(handled).map(Step::label).containsExactly("a:1", "a:2");
        assertThat(bus.deadLetters().size()).isOne();
    }

    @Test
    void aFeedWhoseBusHasClosedLeavesItsGroupAndEndsItsThreads() throws Exception {
        createTopic(1);
        EventBus bus = busWithStuckAggregate();
        KafkaFeed feed = feed(bus);
        eventually(() -> assertThat(feed.stats().partitions()).hasSize(1));

        bus.close();

        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains(group)));
        assertThat(describeGroup().members()).isEmpty();
    }

    @Test
    void aHandlerThatClosesItsFeedDoesNotWaitForItself() throws Exception {
        createTopic(1);
        CompletableFuture<KafkaFeed> own = new CompletableFuture<>();
        own.complete(feed(builder().handoverGrace(Duration.ofHours(1)), bus(event -> {
            own.get().close();
            handled.add(event);
        })));

        append(List.of(Step.of("a", 1), Step.of("a", 2)));

        eventually(() -> assertThat(handled).hasSize(1));
        own.get().close();
        assertThat(committed()).isOne();
        assertThat(handled).hasSize(1);
    }

    @Test
    void aContinuationOfTheFeedsCloseMayCloseTheBus() throws Exception {
        createTopic(1);
        EventBus bus = bus(handled::add);

        assertThat(feed(bus).closeAsync().thenRun(bus::close)).succeedsWithin(PATIENCE);
    }

    @Test
    void oneHotAggregateIsReadInOrderAlsoWhenItHasFallenBehind() throws Exception {
        createTopic(2);
        List<Step> events = Step.rounds(1, 1, 20_000);
        append(events);
        EventBus bus = bus();
        bus.subscribe(Step.class, named("all").concurrency(2), event -> {
            gate.await();
            handled.add(event);
        });
        feed(bus);
        eventually(() -> assertThat(bookmarks()).anyMatch(progress -> progress.read() == 19_999));

        gate.countDown();

        eventually(() -> assertThat(committed()).isEqualTo(20_000));
        assertSameOrderPerAggregate(handled, events);
    }

    @Test
    void oneProcessRelaysOneLogToKafkaAndToItsOwnBus() throws Exception {
        JdbcStores stores = JdbcStores.builder(closing(new Database(folder)).pool)
                .codec(Step.CODEC)
                .headers(capturing(Map.of("tenant", "stored")))
                .build();
        EventBus bus = closing(
                VertxEventBus.builder().deadLetters(stores.deadLetters()).build());
        bus.subscribe(Step.class, named("local"), handled::add);
        KafkaEvents kafka = closing(builder()
                .codec(JacksonEventCodec.of())
                // A topic that is just being made may refuse one batch and take the next, which blocks the first.
                .producerProperty("max.in.flight.requests.per.connection", 1)
                .headers(capturing(Map.of("tenant", "the relay's")))
                .build());
        closing(stores.outbox().relayTo(bus));
        closing(stores.outbox().relayTo("kafka", kafka.publisher()));
        List<Step> events = Step.rounds(5, 1, 10);

        stores.useTransaction(tx -> tx.publishAll(events));

        eventually(() -> assertThat(handled).as("while the topic is missing").hasSize(50));
        createTopic(2);
        eventually(() -> assertThat(stores.outbox().size()).isZero());
        assertSameOrderPerAggregate(handled, events);
        assertSameOrderPerAggregate(stored(), events);
        assertThat(envelopes()).map(Envelope::headers).containsOnly(Map.of("tenant", "stored"));
    }

    @Test
    void aBusThatCouldLoseEventsIsRefused() {
        EventBus inMemory = closing(VertxEventBus.create());
        inMemory.subscribe(Step.class, handled::add);

        assertThatThrownBy(() -> feed(inMemory)).hasMessageContaining("in-memory dead-letter queue");
    }

    @Test
    void aSettingThatTheConsumerRejectsIsThrownAtTheCall() {
        assertThatThrownBy(() -> feed(builder().consumerProperty("max.poll.records", 0), busWithStuckAggregate()))
                .isInstanceOf(EventBusException.class)
                .hasMessageContaining("max.poll.records");
    }

    private List<Progress> bookmarks() throws Exception {
        return broker
                .admin()
                .listConsumerGroupOffsets(group + ".all")
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .map(commit -> Bookmark.read(commit).progress())
                .toList();
    }

    private ConsumerGroupDescription describeGroup() throws Exception {
        String all = group + ".all";
        return broker.admin().describeConsumerGroups(List.of(all)).all().get().get(all);
    }

    private EventBus busWithStuckAggregate() {
        EventBus bus = bus();
        bus.subscribe(Step.class, named("all").concurrency(2), event -> {
            if (event.aggregateId().equals("stuck")) {
                gate.await();
            }
            handled.add(event);
        });
        return bus;
    }
}
