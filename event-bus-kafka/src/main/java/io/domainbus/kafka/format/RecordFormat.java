package io.domainbus.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Recipient;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns events into records and back, by the Kafka binding of CloudEvents. It writes the binary mode, and reads both. */
public final class RecordFormat {
    private static final String PREFIX = "ce_";
    private static final String CONTENT_TYPE = "content-type";
    private static final String STRUCTURED = "application/cloudevents";

    /** Goes before the name of a record with bad attributes, so that no later decoding takes its guessed metadata as real. */
    private static final String MALFORMED = "malformed:";

    private static final byte[] NO_DATA = {};

    private final String topic;
    private final String source;
    private final EventCodec codec;
    private final Map<String, Class<?>> types;
    private final Predicate<String> skippable;

    public RecordFormat(String topic, String source, EventCodec codec, Predicate<String> skippable) {
        this.topic = topic;
        this.source = source;
        this.codec = codec;
        this.skippable = skippable;
        types = codec.types();
    }

    public ProducerRecord<String, byte[]> write(DomainEvent event, Map<String, String> headers) {
        EncodedEvent encoded = event instanceof UndecodableEvent stored ? stored.encoded() : codec.encode(event);
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topic, event.aggregateId(), encoded.data());
        Attributes.of(encoded, headers, source)
                .forEach((name, value) -> record.headers().add(PREFIX + name, value.getBytes(UTF_8)));
        record.headers().add(CONTENT_TYPE, codec.contentType().getBytes(UTF_8));
        return record;
    }

    /** Returns null for a record of an unknown type that is to be skipped. */
    @Nullable
    public Envelope read(String stream, ConsumerRecord<byte[], byte[]> record) {
        return read(stream, record, unused -> {});
    }

    /** As above, and tells {@code skipped} the type for which it returns null. */
    @Nullable
    public Envelope read(String stream, ConsumerRecord<byte[], byte[]> record, Consumer<String> skipped) {
        Map<String, String> values = new HashMap<>();
        String contentType = "";
        for (Header header : record.headers()) {
            if (header.value() != null && header.key().startsWith(PREFIX)) {
                values.put(header.key().substring(PREFIX.length()), new String(header.value(), UTF_8));
            } else if (header.value() != null && header.key().equalsIgnoreCase(CONTENT_TYPE)) {
                contentType = new String(header.value(), UTF_8).strip();
            }
        }
        byte[] value = requireNonNullElse(record.value(), NO_DATA);
        if (!startsWith(contentType, STRUCTURED)) {
            return envelope(stream, record, new Attributes(record, values), value, skipped);
        }
        StructuredEvent event;
        try {
            event = structured(contentType, value);
        } catch (IllegalArgumentException unreadable) {
            Attributes attributes = new Attributes(record, values);
            attributes.noteFault("is a structured CloudEvent that cannot be read: " + Failures.message(unreadable));
            return envelope(stream, record, attributes, value, skipped);
        }
        values.putAll(event.attributes);
        return envelope(stream, record, new Attributes(record, values), event.data, skipped);
    }

    /** Returns whether a subscription receives the event. The name alone decides, if the codec says what it stands for. */
    public boolean isFor(Recipient recipient, Envelope envelope) {
        String name = envelope.encoded().name();
        Class<?> type = types.get(name.startsWith(MALFORMED) ? name.substring(MALFORMED.length()) : name);
        return type != null ? recipient.takes(type) : recipient.takes(envelope);
    }

    /** Returns the class that each event name stands for, as far as the codec says. */
    public Map<String, Class<?>> types() {
        return types;
    }

    private @Nullable Envelope envelope(
            String stream,
            ConsumerRecord<byte[], byte[]> record,
            Attributes attributes,
            byte[] data,
            Consumer<String> skipped) {
        String type = attributes.type();
        if (!type.isEmpty() && !codec.knows(type) && skippable.test(type)) {
            skipped.accept(type);
            return null;
        }
        EventMetadata metadata = attributes.metadata();
        String fault = attributes.fault();
        EncodedEvent encoded = fault == null
                ? new EncodedEvent(metadata, type, data)
                : new EncodedEvent(metadata, MALFORMED + type, requireNonNullElse(record.value(), NO_DATA));
        return new Envelope(
                stream,
                record.offset(),
                encoded,
                attributes.headers(),
                () -> fault == null ? codec.decode(encoded) : new UndecodableEvent(encoded, fault));
    }

    private static StructuredEvent structured(String contentType, byte[] value) {
        if (!startsWith(contentType, StructuredEvent.MEDIA_TYPE)) {
            throw new IllegalArgumentException("its format is " + Text.line(contentType) + ", and only JSON is known");
        }
        return new StructuredEvent(value);
    }

    private static boolean startsWith(String contentType, String prefix) {
        return contentType.regionMatches(true, 0, prefix, 0, prefix.length());
    }
}
