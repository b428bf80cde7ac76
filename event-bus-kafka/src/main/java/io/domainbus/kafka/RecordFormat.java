package io.domainbus.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Failures;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Turns events into records and back: the key is the aggregate id, and the rest a CloudEvent in binary mode. */
final class RecordFormat {
    /** About what an event's metadata and bookkeeping take on the heap, beside its data. */
    static final int OVERHEAD_BYTES = 400;

    /** Goes before the name of a record with bad headers, so that no later decoding takes its guessed metadata as real. */
    private static final String MALFORMED = "malformed:";

    private final String topic;
    private final String source;
    private final EventCodec codec;
    private final Predicate<String> skippable;

    RecordFormat(String topic, String source, EventCodec codec, Predicate<String> skippable) {
        this.topic = topic;
        this.source = source;
        this.codec = codec;
        this.skippable = skippable;
    }

    /** Returns the partition that Kafka's producer gives an aggregate's records. */
    static int partitionOf(String aggregateId, int partitions) {
        return Utils.toPositive(Utils.murmur2(aggregateId.getBytes(UTF_8))) % partitions;
    }

    ProducerRecord<String, byte[]> write(DomainEvent event) {
        EncodedEvent encoded = event instanceof UndecodableEvent stored ? stored.encoded() : codec.encode(event);
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topic, event.aggregateId(), encoded.data());
        Attributes.write(encoded, source, codec.contentType(), record.headers());
        return record;
    }

    /** Returns the record's event, an {@link UndecodableEvent} if it has none, or null if it is to be skipped. */
    @Nullable
    DomainEvent read(ConsumerRecord<String, byte[]> record) {
        Attributes attributes = new Attributes(record);
        String type = attributes.type();
        if (!type.isEmpty() && !codec.knows(type) && skippable.test(type)) {
            return null;
        }
        EventMetadata metadata = attributes.metadata();
        byte[] data = requireNonNullElse(record.value(), new byte[0]);
        String fault = attributes.fault();
        if (fault != null) {
            return new UndecodableEvent(new EncodedEvent(metadata, MALFORMED + type, data), fault);
        }
        EncodedEvent encoded = new EncodedEvent(metadata, type, data);
        try {
            return codec.decode(encoded);
        } catch (RuntimeException failure) {
            return new UndecodableEvent(encoded, Failures.summary(failure));
        }
    }

    /** Estimates what the event read from a record takes on the heap. */
    static int weigh(ConsumerRecord<String, byte[]> record, EventMetadata metadata) {
        return OVERHEAD_BYTES
                + Math.max(0, record.serializedValueSize())
                + metadata.aggregateId().length()
                + metadata.correlationId().length()
                + requireNonNullElse(metadata.causationId(), "").length()
                + requireNonNullElse(metadata.triggeredBy(), "").length();
    }
}
