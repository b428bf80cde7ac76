package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.kafka.KafkaMessageFactory;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import io.domainbus.jackson.JacksonEventCodec;
import java.net.URI;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CloudEventsTest extends BrokerTest {
    private static final String NOTE = "{\"note\":\"hello\"}";
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    private static final EventMetadata FULL = new EventMetadata(
            UUID.randomUUID(),
            "bücher/7\n📚",
            5_000_000_000L,
            Instant.parse("2026-03-04T05:06:07.123456789Z"),
            "request 1",
            "cause",
            "Zoë");

    private final Queue<DomainEvent> handled = new ConcurrentLinkedQueue<>();

    @EventName("test.newer")
    record Newer(EventMetadata metadata, String note) implements DomainEvent {}

    @EventName("test.ping")
    record Ping(EventMetadata metadata) implements DomainEvent {}

    @BeforeEach
    void onePartition() throws Exception {
        createTopic(1);
    }

    @Test
    void theCloudEventsSdkReadsWhatWeWrite() {
        closing(builder().source(URI.create("urn:shop")).build()).publisher().publish(new Step(FULL, "hello"));

        ConsumerRecord<byte[], byte[]> record = records().get(0);
        CloudEvent event = KafkaMessageFactory.createReader(record).toEvent();

        assertThat(record.key()).isEqualTo(bytes(FULL.aggregateId()));
        assertThat(event).isEqualTo(full().withSource(URI.create("urn:shop")).build());
    }

    @Test
    void weReadWhatTheCloudEventsSdkWrites() throws Exception {
        send(List.of(bySdk(FULL.aggregateId(), full().withSource(URI.create("/elsewhere")))));

        consume(builder(), Step.CODEC, 1);

        assertThat(handled).containsExactly(new Step(FULL, "hello"));
    }

    @Test
    void aCloudEventWithoutOurExtensionsGetsMetadataThatIsTheSameEachTime() throws Exception {
        send(List.of(
                bySdk("a", bare("1-1-1-1-1", "/one").withTime(OffsetDateTime.parse("2026-01-01T02:00+02:00"))),
                bySdk("a", bare("1-1-1-1-1", "/one")),
                bySdk("a", bare("1-1-1-1-1", "/two")),
                bySdk(null, bare("x".repeat(36), "/one").withSubject("subject")),
                bySdk("", bare("5", "/one"))));

        consume(builder(), Step.CODEC, 5);

        List<EventMetadata> read = stored().stream().map(DomainEvent::metadata).toList();
        assertThat(handled).map(DomainEvent::metadata).containsExactlyInAnyOrderElementsOf(read);
        assertThat(read).map(EventMetadata::aggregateId).containsExactly("a", "a", "a", "subject", topic + "-0@4");
        assertThat(read.get(0).eventId())
                .isEqualTo(read.get(1).eventId())
                .isNotEqualTo(read.get(2).eventId());
        assertThat(read.get(0).occurredAt()).isEqualTo("2026-01-01T00:00:00Z");
        assertThat(read.get(1).occurredAt().toEpochMilli())
                .isEqualTo(records().get(1).timestamp());
        assertThat(read).allMatch(metadata -> metadata.aggregateVersion() == 0);
    }

    @Test
    void aRecordThatCannotBeDecodedIsKeptAndHoldsBackOnlyItsAggregate() throws Exception {
        send(List.of(
                record(topic, "data", "{oops", "ce_id", "1", "ce_type", "test.step"),
                record(topic, "type", NOTE, "ce_id", "2", "ce_type", "test.newer"),
                record(topic, "time", NOTE, "ce_id", "3", "ce_type", "test.step", "ce_time", "noon"),
                record(topic, "version", NOTE, "ce_id", "4", "ce_type", "test.step", "ce_aggregateversion", "x"),
                record(topic, "id", NOTE, "ce_id", null, "ce_type", "test.step"),
                record(topic, "plain\0", "just text"),
                record(topic, "tombstone", null)));
        append(List.of(Step.of("data", 2), Step.of("fine", 1)));

        EventBus bus = consume(builder(), Step.CODEC, 9);

        assertThat(handled).map(Step::label).containsExactly("fine:1");
        List<DeadLetter> letters = bus.deadLetters().list("all", 100);
        assertThat(letters).hasSize(8);
        assertKept(letters, "data", "{oops", "Unexpected character");
        assertKept(letters, "type", NOTE, "no registered type");
        assertKept(letters, "time", NOTE, topic + "-0@2 has a time that is no RFC 3339 time: 'noon'");
        assertKept(letters, "version", NOTE, "aggregateversion that is no number");
        assertKept(letters, "id", NOTE, "lacks the attribute id");
        assertKept(letters, "plain\0", "just text", "lacks the attribute type");
        assertKept(letters, "tombstone", "", "is no CloudEvent");
    }

    @Test
    void anEventOfAnUnknownTypeIsDeliveredInItsPlaceOnceTheCodeKnowsIt() throws Exception {
        send(List.of(record(topic, "a", NOTE, "ce_id", "1", "ce_type", "test.newer", "ce_aggregateversion", "1")));
        append(List.of(Step.of("a", 2)));
        consume(builder(), Step.CODEC, 2).close();
        assertThat(handled).isEmpty();

        consume(builder(), JacksonEventCodec.of(Step.class, Newer.class), 2);

        eventually(() -> assertThat(handled).map(Step::label).containsExactly("a:1", "a:2"));
        assertThat(handled.peek()).isInstanceOf(Newer.class);
    }

    @Test
    void unknownTypesAreCountedAndSkippedOnlyWhereTheUserHasSaidSo() throws Exception {
        send(List.of(
                record(topic, "a", NOTE, "ce_id", "1", "ce_type", "billing.paid"),
                record(topic, "b", NOTE, "ce_id", "2", "ce_type", "test.newer"),
                record(topic, "c", "{oops", "ce_id", "3", "ce_type", "test.step"),
                record(topic, "d", "no CloudEvent"),
                record(topic, "a", NOTE, "ce_id", "4", "ce_type", "test.step"),
                record(topic, "a", NOTE, "ce_id", "5", "ce_type", "billing.paid")));
        EventBus bus = bus();
        bus.subscribeAll(named("all"), handled::add);

        KafkaFeed feed = feed(builder().skipUnknownTypes(type -> !type.equals("test.newer")), bus);

        eventually(() -> assertThat(committed()).isEqualTo(6));
        assertThat(handled).map(DomainEvent::aggregateId).containsExactly("a");
        assertThat(feed.stats().skipped()).isEqualTo(2);
        assertThat(feed.stats().undecodable()).isEqualTo(3);
        assertThat(bus.deadLetters().size()).isEqualTo(3);
    }

    @Test
    void weReadWhatTheCloudEventsSdkWritesInStructuredMode() throws Exception {
        CloudEventBuilder event =
                full().withExtension("tenant", "a \"b\" \\ {c}:,").withExtension("attempt", 3);
        ProducerRecord<String, byte[]> withHeaders = structured(event);
        bySdk(null, event).headers().forEach(header -> {
            if (header.key().startsWith("ce_")) {
                withHeaders.headers().add(header);
            }
        });
        send(List.of(
                structured(event),
                withHeaders,
                structured(event.newBuilder().withData("application/octet-stream", bytes(NOTE))),
                structured(event.newBuilder().withData("text/plain", bytes(NOTE)))));

        assertThat(envelopes()).hasSize(4).allSatisfy(read -> {
            assertThat(read.event()).isEqualTo(new Step(FULL, "hello"));
            assertThat(read.headers()).isEqualTo(Map.of("tenant", "a \"b\" \\ {c}:,", "attempt", "3"));
        });
    }

    @Test
    void aStructuredEventThatCannotBeReadIsKeptWholeWithTheReason() throws Exception {
        String json = "Application/CloudEvents+JSON; charset=UTF-8";
        String noId = "{\"type\":\"test.step\",\"data\":" + NOTE + "}";
        send(List.of(
                record(topic, "cut", "{\"id\":\"1\",", "content-type", json, "ce_id", "1", "ce_type", "test.step"),
                record(topic, "avro", NOTE, "content-type", "application/cloudevents+avro"),
                record(topic, "id", noId, "content-type", json)));

        List<DeadLetter> letters =
                consume(builder(), Step.CODEC, 3).deadLetters().list("all", 100);

        assertThat(handled).isEmpty();
        assertKept(letters, "cut", "{\"id\":\"1\",", "is a structured CloudEvent that cannot be read");
        assertKept(letters, "avro", NOTE, "its format is application/cloudevents+avro");
        assertKept(letters, "id", noId, "lacks the attribute id");
    }

    @Test
    void anEventWithoutDataIsDeliveredIfItsClassHasNoFields() throws Exception {
        CloudEventBuilder bare = CloudEventBuilder.v1().withId("1").withSource(URI.create("/"));
        send(List.of(
                bySdk("binary", bare.newBuilder().withType("test.ping")),
                structured(bare.newBuilder().withId("2").withType("test.ping")),
                bySdk("fields", bare.newBuilder().withId("3").withType("test.step"))));

        EventBus bus = consume(builder(), JacksonEventCodec.of(Step.class, Ping.class), 3);

        assertThat(handled).hasSize(2).hasOnlyElementsOfType(Ping.class);
        assertKept(bus.deadLetters().list("all", 100), "fields", "", "it has no data, and Step has fields");
    }

    @Test
    void eachKeyIsAnAggregateOfItsOwnAlsoIfItIsNoText() throws Exception {
        byte[][] keys = {{0, (byte) 200}, {0, (byte) 201}, {' '}, {'\t'}, bytes("\ufffd"), {0, (byte) 200}};
        send(
                Stream.of(keys)
                        .map(key -> KafkaMessageFactory.createWriter(topic, key)
                                .writeBinary(bare("1", "/").build()))
                        .toList(),
                new ByteArraySerializer());

        assertThat(stored())
                .map(DomainEvent::aggregateId)
                .containsExactly("0x00c8", "0x00c9", "0x20", "0x09", "\ufffd", "0x00c8");
    }

    @Test
    void anyHeaderComesBackExactlyAndThoseThatCloudEventsAllowsArePlainExtensions() {
        Map<String, String> plain = Map.of("traceparent", TRACE, "tenant", "Zoë & Co = 1", "empty", "");
        Map<String, String> headers = new HashMap<>(plain);
        headers.putAll(Map.of("Tenant", "upper", "x-request-id", "a=b&c%41", "📚 $1", "\\", "lines", "a\nb\0"));
        headers.putAll(Map.of("id", "mine", "causationid", "no cause", "domainbusheaders", "a=b", "half", "\ud83d"));
        Step event = Step.of("a", 1);

        closing(builder().headers(capturing(headers)).build()).publisher().publish(event);

        assertThat(envelopes().get(0).headers()).isEqualTo(headers);
        assertThat(stored()).containsExactly(event);
        CloudEvent bySdk = KafkaMessageFactory.createReader(records().get(0)).toEvent();
        plain.forEach((name, value) -> assertThat(bySdk.getExtension(name)).isEqualTo(value));
        assertThat(bySdk.getId()).isEqualTo(event.eventId().toString());
    }

    @Test
    void anotherProducersExtensionsAreHeaders() throws Exception {
        send(List.of(bySdk("a", full().withExtension("traceparent", TRACE))));

        assertThat(envelopes().get(0).headers()).isEqualTo(Map.of("traceparent", TRACE));
    }

    /** Makes a record with these header names and values. */
    static ProducerRecord<String, byte[]> record(String topic, String key, String value, String... headers) {
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topic, key, bytes(value));
        for (int i = 0; i < headers.length; i += 2) {
            record.headers().add(headers[i], bytes(headers[i + 1]));
        }
        return record;
    }

    private EventBus consume(KafkaEvents.Builder settings, EventCodec codec, int records) {
        EventBus bus = closing(busBuilder(codec).build());
        bus.subscribeAll(named("all"), handled::add);
        feed(settings.codec(codec).consumerProperty("heartbeat.interval.ms", 100), bus);
        eventually(() -> assertThat(committed()).isEqualTo(records));
        return bus;
    }

    private static void assertKept(List<DeadLetter> letters, String aggregateId, String data, String reason) {
        DeadLetter letter = letters.stream()
                .filter(each -> each.event().aggregateId().equals(aggregateId))
                .findFirst()
                .orElseThrow();
        assertThat(((UndecodableEvent) letter.event()).encoded().data()).isEqualTo(bytes(data));
        assertThat(letter.error().orElseThrow().message()).contains(reason);
    }

    private ProducerRecord<String, byte[]> bySdk(String key, CloudEventBuilder event) {
        return KafkaMessageFactory.<String>createWriter(topic, key).writeBinary(event.build());
    }

    private ProducerRecord<String, byte[]> structured(CloudEventBuilder event) {
        return KafkaMessageFactory.<String>createWriter(topic, FULL.aggregateId())
                .writeStructured(event.build(), new JsonFormat());
    }

    private static CloudEventBuilder bare(String id, String source) {
        return CloudEventBuilder.v1()
                .withId(id)
                .withSource(URI.create(source))
                .withType("test.step")
                .withData("application/json", bytes(NOTE));
    }

    private static CloudEventBuilder full() {
        return bare(FULL.eventId().toString(), "/")
                .withSubject(FULL.aggregateId())
                .withTime(OffsetDateTime.parse("2026-03-04T05:06:07.123456789Z"))
                .withExtension("aggregateversion", "5000000000")
                .withExtension("correlationid", "request 1")
                .withExtension("causationid", "cause")
                .withExtension("triggeredby", "Zoë");
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
