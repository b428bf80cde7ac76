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

    private static final byte[] NO_DATA = {};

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

    /** Returns null for a record that is to be skipped. */
    @Nullable
    Received read(ConsumerRecord<String, byte[]> record) {
        Attributes attributes = new Attributes(record);
        String type = attributes.type();
        if (!type.isEmpty() && !codec.knows(type) && skippable.test(type)) {
            return null;
        }
        EventMetadata metadata = attributes.metadata();
        String fault = attributes.fault();
        byte[] data = requireNonNullElse(record.value(), NO_DATA);
        return new Received(new EncodedEvent(metadata, fault == null ? type : MALFORMED + type, data), fault);
    }

    /** Returns the event, or an {@link UndecodableEvent} that says why there is none. */
    DomainEvent decode(Received received) {
        if (received.fault() != null) {
            return new UndecodableEvent(received.encoded(), received.fault());
        }
        try {
            return codec.decode(received.encoded());
        } catch (RuntimeException failure) {
            return new UndecodableEvent(received.encoded(), Failures.summary(failure));
        }
    }
}
