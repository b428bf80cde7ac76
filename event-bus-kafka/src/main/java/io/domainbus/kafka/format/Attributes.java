package io.domainbus.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import io.domainbus.support.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * An event's metadata and headers as CloudEvents attributes. Any record yields metadata, and the same each time it is read:
 * what another producer has left out is derived from the record, and what is wrong is also noted as a {@link #fault}.
 */
final class Attributes {
    private static final String SPEC_VERSION = "specversion";
    private static final String ID = "id";
    private static final String SOURCE = "source";
    private static final String TYPE = "type";
    private static final String TIME = "time";
    private static final String SUBJECT = "subject";
    private static final String VERSION = "aggregateversion";
    private static final String CORRELATION = "correlationid";
    private static final String CAUSATION = "causationid";
    private static final String ACTOR = "triggeredby";
    private static final Extensions EXTENSIONS = new Extensions(Set.of(
            SPEC_VERSION,
            ID,
            SOURCE,
            TYPE,
            TIME,
            SUBJECT,
            VERSION,
            CORRELATION,
            CAUSATION,
            ACTOR,
            "data",
            "datacontenttype",
            "dataschema"));
    private static final int UUID_LENGTH = 36;

    private final ConsumerRecord<byte[], byte[]> record;
    private final Map<String, String> values;
    private @Nullable String fault;

    Attributes(ConsumerRecord<byte[], byte[]> record, Map<String, String> values) {
        this.record = record;
        this.values = values;
        if (type().isEmpty() || text(ID).isBlank()) {
            noteFault("is no CloudEvent: it lacks the attribute " + (type().isEmpty() ? TYPE : ID));
        }
    }

    static Map<String, String> of(EncodedEvent event, Map<String, String> headers, String source) {
        EventMetadata metadata = event.metadata();
        Map<String, String> values = new HashMap<>(EXTENSIONS.of(headers));
        values.put(SPEC_VERSION, "1.0");
        values.put(ID, metadata.eventId().toString());
        values.put(SOURCE, source);
        values.put(TYPE, event.name());
        values.put(TIME, metadata.occurredAt().toString());
        values.put(SUBJECT, metadata.aggregateId());
        values.put(VERSION, Long.toString(metadata.aggregateVersion()));
        values.put(CORRELATION, metadata.correlationId());
        values.compute(CAUSATION, (name, none) -> metadata.causationId());
        values.compute(ACTOR, (name, none) -> metadata.triggeredBy());
        return values;
    }

    /** Returns the event's name, or an empty one. */
    String type() {
        return text(TYPE);
    }

    EventMetadata metadata() {
        UUID eventId = eventId();
        String correlationId = text(CORRELATION).isBlank() ? eventId.toString() : text(CORRELATION);
        return new EventMetadata(
                eventId, aggregateId(), version(), time(), correlationId, values.get(CAUSATION), values.get(ACTOR));
    }

    Map<String, String> headers() {
        return EXTENSIONS.headersIn(values);
    }

    /** Returns what is wrong with the record, once the {@link #metadata} has been read. */
    @Nullable
    String fault() {
        return fault;
    }

    void noteFault(String problem) {
        fault = "record " + place() + " " + problem;
    }

    /** Returns the key, in hexadecimal unless it is text; else the subject. A record with neither is an aggregate of its own. */
    private String aggregateId() {
        byte[] key = record.key();
        if (key == null || key.length == 0) {
            return text(SUBJECT).isBlank() ? place() : text(SUBJECT);
        }
        String text = new String(key, UTF_8);
        return !text.isBlank() && Arrays.equals(text.getBytes(UTF_8), key)
                ? text
                : "0x" + HexFormat.of().formatHex(key);
    }

    private UUID eventId() {
        String id = text(ID);
        if (id.isBlank()) {
            return derivedId(place() + " " + record.timestamp());
        }
        try {
            return id.length() == UUID_LENGTH ? UUID.fromString(id) : idWithinSource();
        } catch (IllegalArgumentException noUuid) {
            return idWithinSource();
        }
    }

    private UUID idWithinSource() {
        return derivedId(text(SOURCE) + "\n" + text(ID));
    }

    private long version() {
        String version = values.get(VERSION);
        try {
            return version == null ? 0 : Long.parseLong(version);
        } catch (NumberFormatException malformed) {
            noteFault("has an " + VERSION + " that is no number: '" + Text.line(version) + "'");
            return 0;
        }
    }

    private Instant time() {
        String time = values.get(TIME);
        try {
            return time == null ? Instant.ofEpochMilli(record.timestamp()) : Instant.parse(time);
        } catch (DateTimeException malformed) {
            noteFault("has a " + TIME + " that is no RFC 3339 time: '" + Text.line(time) + "'");
            return Instant.ofEpochMilli(record.timestamp());
        }
    }

    private String text(String name) {
        return values.getOrDefault(name, "");
    }

    private String place() {
        return record.topic() + "-" + record.partition() + "@" + record.offset();
    }

    private static UUID derivedId(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }
}
