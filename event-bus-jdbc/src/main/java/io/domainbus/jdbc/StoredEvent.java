package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event as the columns that the outbox and the dead-letter queue share. Nothing in it is trusted until decoded. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record StoredEvent(
        String eventId,
        String name,
        String aggregateId,
        long aggregateVersion,
        long occurredAt,
        long occurredNanos,
        String correlationId,
        @Nullable String causationId,
        @Nullable String triggeredBy,
        byte[] data) {

    static final String COLUMNS = """
            event_id, event_name, aggregate_id, aggregate_version, occurred_at, occurred_nanos, \
            correlation_id, causation_id, triggered_by, data""";
    static final int COLUMN_COUNT = 10;
    static final String PARAMETERS = "?" + ", ?".repeat(COLUMN_COUNT - 1);

    /** Adds the values of {@link #COLUMNS}. */
    static void addValues(EventCodec codec, DomainEvent event, List<@Nullable Object> values) {
        EncodedEvent encoded = Checks.notNull(event, "event") instanceof UndecodableEvent undecodable
                ? undecodable.encoded()
                : codec.encode(event);
        EventMetadata metadata = encoded.metadata();
        Instant time = metadata.occurredAt();
        values.add(metadata.eventId());
        values.add(encoded.name());
        values.add(metadata.aggregateId());
        values.add(metadata.aggregateVersion());
        values.add(time.getEpochSecond());
        values.add(time.getNano());
        values.add(metadata.correlationId());
        values.add(metadata.causationId());
        values.add(metadata.triggeredBy());
        values.add(encoded.data());
    }

    static StoredEvent read(ResultSet row) throws SQLException {
        return new StoredEvent(
                Sql.text(row, "event_id"),
                Sql.text(row, "event_name"),
                Sql.text(row, "aggregate_id"),
                row.getLong("aggregate_version"),
                row.getLong("occurred_at"),
                row.getLong("occurred_nanos"),
                Sql.text(row, "correlation_id"),
                Sql.textOrNull(row, "causation_id"),
                Sql.textOrNull(row, "triggered_by"),
                Objects.requireNonNullElse(row.getBytes("data"), new byte[0]));
    }

    /** Returns the size of the data and of the text that has no fixed length. */
    int size() {
        return data.length + aggregateId.length() + correlationId.length() + length(causationId) + length(triggeredBy);
    }

    /** Returns the event, or an {@link UndecodableEvent} whichever part of the row is at fault. */
    DomainEvent decode(EventCodec codec) {
        EncodedEvent encoded;
        try {
            Instant time = Instant.ofEpochSecond(occurredAt, occurredNanos);
            encoded =
                    new EncodedEvent(metadata(UUID.fromString(eventId), aggregateId, time, correlationId), name, data);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException corrupt) {
            return withCorruptMetadata(corrupt);
        }
        try {
            return codec.decode(encoded);
        } catch (RuntimeException failure) {
            return new UndecodableEvent(encoded, Failures.summary(failure));
        }
    }

    /** Stand-in metadata keeps the row's place. Its name changes too, so that it never decodes with made-up values. */
    private UndecodableEvent withCorruptMetadata(RuntimeException cause) {
        String columns = "event_id '%s', aggregate_id '%s', occurred_at %d, occurred_nanos %d, correlation_id '%s'"
                .formatted(
                        Text.line(eventId),
                        Text.line(aggregateId),
                        occurredAt,
                        occurredNanos,
                        Text.line(correlationId));
        UUID id = UUID.nameUUIDFromBytes((columns + aggregateVersion + Arrays.hashCode(data)).getBytes(UTF_8));
        EventMetadata standIn =
                metadata(id, aggregateId.isBlank() ? "unknown-" + id : aggregateId, Instant.EPOCH, id.toString());
        return new UndecodableEvent(
                new EncodedEvent(standIn, "corrupt:" + name, data),
                "its metadata is corrupt (" + Failures.summary(cause) + "): " + columns);
    }

    private EventMetadata metadata(UUID id, String aggregate, Instant time, String correlation) {
        return new EventMetadata(id, aggregate, aggregateVersion, time, correlation, causationId, triggeredBy);
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
