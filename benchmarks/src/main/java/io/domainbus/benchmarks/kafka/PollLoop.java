package io.domainbus.benchmarks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.benchmarks.harness.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Polls, decodes with the same codec and calls the handler, on one thread, with Kafka's automatic commits. */
record PollLoop(String servers) implements Reader {
    @Override
    public AutoCloseable start(Topic topic, EventCodec codec, Consumer<Tick> handler) {
        return CompletableFuture.runAsync(() -> read(topic, codec, handler), work -> new Thread(work).start())::join;
    }

    private void read(Topic topic, EventCodec codec, Consumer<Tick> handler) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                servers,
                "group.id",
                UUID.randomUUID().toString(),
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                Topic.FETCH_WAIT_MILLIS);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of(topic.name()));
            for (int read = 0; read < topic.events(); ) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    handler.accept((Tick) codec.decode(parse(record)));
                    read++;
                }
            }
        }
    }

    private static EncodedEvent parse(ConsumerRecord<String, byte[]> record) {
        UUID id = new UUID(0, 0);
        Instant time = Instant.EPOCH;
        long version = 0;
        String type = "";
        String correlation = "";
        for (Header header : record.headers()) {
            switch (header.key()) {
                case "ce_id" -> id = UUID.fromString(text(header));
                case "ce_time" -> time = Instant.parse(text(header));
                case "ce_aggregateversion" -> version = Long.parseLong(text(header));
                case "ce_type" -> type = text(header);
                case "ce_correlationid" -> correlation = text(header);
                default -> {}
            }
        }
        EventMetadata metadata = new EventMetadata(id, record.key(), version, time, correlation, null, null);
        return new EncodedEvent(metadata, type, record.value());
    }

    private static String text(Header header) {
        return new String(header.value(), UTF_8);
    }
}
