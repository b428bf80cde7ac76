package io.domainbus.benchmarks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends the same records as our publisher, all at once: a record that failed would be overtaken. */
final class PlainProducer implements EventPublisher, AutoCloseable {
    private final Producer<String, byte[]> producer;
    private final String topic;

    PlainProducer(String servers, String topic) {
        this.topic = topic;
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new ByteArraySerializer());
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        for (DomainEvent event : events) {
            var unused = producer.send(record(StoredTick.CODEC.encode(event))); // the readers count what was stored
        }
        producer.flush();
    }

    @Override
    public void close() {
        producer.close();
    }

    private ProducerRecord<String, byte[]> record(EncodedEvent event) {
        EventMetadata metadata = event.metadata();
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topic, metadata.aggregateId(), event.data());
        record.headers()
                .add("ce_specversion", bytes("1.0"))
                .add("ce_id", bytes(metadata.eventId()))
                .add("ce_source", bytes("/" + topic))
                .add("ce_type", bytes(event.name()))
                .add("ce_time", bytes(metadata.occurredAt()))
                .add("ce_subject", bytes(metadata.aggregateId()))
                .add("ce_aggregateversion", bytes(metadata.aggregateVersion()))
                .add("ce_correlationid", bytes(metadata.correlationId()))
                .add("content-type", bytes(StoredTick.CODEC.contentType()));
        return record;
    }

    private static byte[] bytes(Object value) {
        return value.toString().getBytes(UTF_8);
    }
}
