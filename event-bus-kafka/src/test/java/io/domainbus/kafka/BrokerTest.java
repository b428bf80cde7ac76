package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventHandler;
import io.domainbus.HeaderPropagator;
import io.domainbus.Health.Problem;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.kafka.format.RecordFormat;
import io.domainbus.localkafka.LocalKafka;
import io.domainbus.spi.Envelope;
import io.domainbus.vertx.VertxEventBus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Gives each test a topic, a group and a database of its own, on the one broker of the whole run. */
@ExtendWith(BrokerTest.SharedBroker.class)
abstract class BrokerTest {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("domainbus.patience", 90));
    static LocalKafka broker;

    final String topic = "events-" + UUID.randomUUID();
    final String group = "service-" + UUID.randomUUID();
    /** Handlers wait for it to be stuck. It opens when the test ends, if not before. */
    final CountDownLatch gate = new CountDownLatch(1);

    @TempDir
    Path folder;

    private final RecordFormat format = new RecordFormat(topic, "/test", Step.CODEC, type -> false);
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void resumeBroker() {
        broker.resume();
    }

    @AfterEach
    void closeAll() throws Exception {
        gate.countDown();
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    void createTopic(int partitions) throws Exception {
        broker.createTopic(topic, partitions, Map.of());
    }

    KafkaEvents.Builder builder() {
        return KafkaEvents.builder()
                .bootstrapServers(broker.servers())
                .topic(topic)
                .codec(Step.CODEC)
                .tending(Duration.ofMillis(50))
                .consumerProperty("fetch.max.wait.ms", 50); // a closing consumer waits for its last fetch
    }

    KafkaEvents kafka() {
        return closing(builder().build());
    }

    KafkaFeed feed(KafkaEvents.Builder settings, EventBus bus) {
        return closing(settings.build()).feed(group, bus);
    }

    KafkaFeed feed(EventBus bus) {
        return feed(builder().consumerProperty("heartbeat.interval.ms", 100), bus);
    }

    VertxEventBus.Builder busBuilder(EventCodec codec) {
        return VertxEventBus.builder()
                .deadLetters(closing(new Database(folder)).stores(codec).deadLetters());
    }

    /** Returns a new instance's bus. */
    EventBus bus() {
        return closing(busBuilder(Step.CODEC).build());
    }

    /** Returns a new instance's bus, with one subscription that does not retry. */
    EventBus bus(EventHandler<Step> handler) {
        EventBus bus = bus();
        bus.subscribe(Step.class, named("steps").retry(RetryPolicy.none()), handler);
        return bus;
    }

    static Subscription subscription(EventBus bus) {
        return bus.subscription("steps").orElseThrow();
    }

    static List<Problem.Kind> problems(EventBus bus) {
        return bus.health().subscription("steps").orElseThrow().problems().stream()
                .map(Problem::kind)
                .toList();
    }

    void publish(List<? extends DomainEvent> events) {
        try (KafkaEvents kafka = builder().build()) {
            kafka.publisher().publishAll(events);
        }
    }

    /** Writes the events so that each partition has them in just this order. */
    void append(List<? extends DomainEvent> events) throws Exception {
        send(events.stream().map(this::recordOf).toList());
    }

    ProducerRecord<String, byte[]> recordOf(DomainEvent event) {
        return format.write(event, Map.of());
    }

    void send(List<ProducerRecord<String, byte[]>> records) throws Exception {
        send(records, new StringSerializer());
    }

    <K> void send(List<ProducerRecord<K, byte[]>> records, Serializer<K> keys) throws Exception {
        try (KafkaProducer<K, byte[]> producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.servers(),
                        "max.in.flight.requests.per.connection",
                        1,
                        "batch.size",
                        500_000),
                keys,
                new ByteArraySerializer())) {
            for (var sent : records.stream().map(producer::send).toList()) {
                sent.get();
            }
        }
    }

    /** Returns all that is in the topic, as a plain consumer sees it. */
    List<ConsumerRecord<byte[], byte[]>> records() {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker.servers(), "fetch.max.wait.ms", 10),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long count = consumer.endOffsets(partitions).values().stream().reduce(0L, Long::sum);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (records.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    List<DomainEvent> stored() {
        return envelopes().stream().map(Envelope::event).toList();
    }

    List<Envelope> envelopes() {
        return records().stream().map(record -> format.read(topic, record)).toList();
    }

    /** Returns a propagator that gives every event these headers. */
    static HeaderPropagator capturing(Map<String, String> captured) {
        return new HeaderPropagator() {
            @Override
            public void capture(Map<String, String> headers) {
                headers.putAll(captured);
            }

            @Override
            public AutoCloseable restore(Map<String, String> headers) {
                return () -> {};
            }
        };
    }

    static int partitionOf(String aggregateId, int partitions) {
        return Utils.toPositive(Utils.murmur2(aggregateId.getBytes(UTF_8))) % partitions;
    }

    /** Returns the sum of the offsets that the service's groups have committed. */
    long committed() throws Exception {
        long sum = 0;
        for (GroupListing each : broker.admin().listGroups().all().get()) {
            sum += each.groupId().startsWith(group + ".") ? committed(each.groupId()) : 0;
        }
        return sum;
    }

    long committed(String consumerGroup) throws Exception {
        return broker
                .admin()
                .listConsumerGroupOffsets(consumerGroup)
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .filter(Objects::nonNull)
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    /** Collects what feeds log from now on. */
    Queue<String> feedLog() {
        Queue<String> lines = new ConcurrentLinkedQueue<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(event.getFormattedMessage());
            }
        };
        Logger logger = (Logger) LoggerFactory.getLogger(KafkaFeed.class);
        appender.start();
        logger.addAppender(appender);
        closing(() -> logger.detachAppender(appender));
        return lines;
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion);
    }

    /** Asserts the same events, each once, and in the same order within each aggregate. */
    static void assertSameOrderPerAggregate(
            Collection<? extends DomainEvent> actual, Collection<? extends DomainEvent> expected) {
        assertThat(versions(actual)).isEqualTo(versions(expected));
    }

    private static Map<String, List<Long>> versions(Collection<? extends DomainEvent> events) {
        return events.stream()
                .collect(groupingBy(DomainEvent::aggregateId, mapping(DomainEvent::aggregateVersion, toList())));
    }

    static final class SharedBroker implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) throws Exception {
            if (broker == null) {
                broker = LocalKafka.start(Map.of(
                        "auto.create.topics.enable", "false",
                        "group.consumer.assignment.interval.ms", "0",
                        "group.consumer.heartbeat.interval.ms", "200",
                        "group.consumer.min.heartbeat.interval.ms", "200"));
                context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(LocalKafka.class, broker);
            }
        }
    }
}
