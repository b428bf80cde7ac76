package io.domainbus.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import io.domainbus.support.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * An event's metadata as CloudEvents headers. Any record yields metadata, and the same each time it is read: what another
 * producer has left out is derived from the record, and what is wrong is also noted as a {@link #fault}.
 */
final class Attributes {
    private static final String SPEC_VERSION = "ce_specversion";
    private static final String ID = "ce_id";
    private static final String SOURCE = "ce_source";
    private static final String TYPE = "ce_type";
    private static final String TIME = "ce_time";
    private static final String SUBJECT = "ce_subject";
    private static final String VERSION = "ce_aggregateversion";
    private static final String CORRELATION = "ce_correlationid";
    private static final String CAUSATION = "ce_causationid";
    private static final String ACTOR = "ce_triggeredby";
    private static final String CONTENT_TYPE = "content-type";
    private static final int UUID_LENGTH = 36;

    private final ConsumerRecord<String, byte[]> record;
    private String id = "";
    private String type = "";
    private String correlation = "";
    private @Nullable String time;
    private @Nullable String version;
    private @Nullable String causation;
    private @Nullable String actor;
    private @Nullable String fault;

    Attributes(ConsumerRecord<String, byte[]> record) {
        this.record = record;
        for (Header header : record.headers()) {
            switch (header.key()) {
                case ID -> id = text(header);
                case TYPE -> type = text(header);
                case TIME -> time = text(header);
                case VERSION -> version = text(header);
                case CORRELATION -> correlation = text(header);
                case CAUSATION -> causation = text(header);
                case ACTOR -> actor = text(header);
                default -> {}
            }
        }
        if (type.isEmpty() || id.isBlank()) {
            noteFault("is no CloudEvent in binary mode: it lacks the header " + (type.isEmpty() ? TYPE : ID));
        }
    }

    static void write(EncodedEvent event, String source, String contentType, Headers headers) {
        EventMetadata metadata = event.metadata();
        put(headers, SPEC_VERSION, "1.0");
        put(headers, ID, metadata.eventId());
        put(headers, SOURCE, source);
        put(headers, TYPE, event.name());
        put(headers, TIME, metadata.occurredAt());
        put(headers, SUBJECT, metadata.aggregateId());
        put(headers, VERSION, metadata.aggregateVersion());
        put(headers, CORRELATION, metadata.correlationId());
        put(headers, CAUSATION, metadata.causationId());
        put(headers, ACTOR, metadata.triggeredBy());
        put(headers, CONTENT_TYPE, contentType);
    }

    /** Returns the key, else the subject. A record with neither is an aggregate of its own. */
    static String aggregateOf(ConsumerRecord<String, byte[]> record) {
        if (record.key() != null && !record.key().isBlank()) {
            return record.key();
        }
        String subject = text(record.headers().lastHeader(SUBJECT));
        return subject.isBlank() ? placeOf(record) : subject;
    }

    /** Returns the event's name, or an empty one. */
    String type() {
        return type;
    }

    EventMetadata metadata() {
        UUID eventId = eventId();
        String correlationId = correlation.isBlank() ? eventId.toString() : correlation;
        return new EventMetadata(eventId, aggregateOf(record), version(), time(), correlationId, causation, actor);
    }

    /** Returns what is wrong with the headers, once the {@link #metadata} has been read. */
    @Nullable
    String fault() {
        return fault;
    }

    private UUID eventId() {
        if (id.isBlank()) {
            return derivedId(placeOf(record) + " " + record.timestamp());
        }
        try {
            return id.length() == UUID_LENGTH ? UUID.fromString(id) : idWithinSource();
        } catch (IllegalArgumentException noUuid) {
            return idWithinSource();
        }
    }

    private UUID idWithinSource() {
        return derivedId(text(record.headers().lastHeader(SOURCE)) + "\n" + id);
    }

    private long version() {
        try {
            return version == null ? 0 : Long.parseLong(version);
        } catch (NumberFormatException malformed) {
            noteFault("has a " + VERSION + " that is no number: '" + Text.line(version) + "'");
            return 0;
        }
    }

    private Instant time() {
        try {
            return time == null ? Instant.ofEpochMilli(record.timestamp()) : Instant.parse(time);
        } catch (DateTimeException malformed) {
            noteFault("has a " + TIME + " that is no RFC 3339 time: '" + Text.line(time) + "'");
            return Instant.ofEpochMilli(record.timestamp());
        }
    }

    private void noteFault(String problem) {
        fault = "record " + placeOf(record) + " " + problem;
    }

    private static String placeOf(ConsumerRecord<?, ?> record) {
        return record.topic() + "-" + record.partition() + "@" + record.offset();
    }

    private static UUID derivedId(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }

    private static String text(@Nullable Header header) {
        return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    }

    private static void put(Headers headers, String name, @Nullable Object value) {
        if (value != null) {
            headers.add(name, value.toString().getBytes(UTF_8));
        }
    }
}
