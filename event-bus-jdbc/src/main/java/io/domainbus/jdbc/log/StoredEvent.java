package io.domainbus.jdbc.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.spi.Envelope;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event as the columns that the outbox, the log and the dead-letter queue share: the dialects' {@code eventColumns}. */
public final class StoredEvent {
    private static final int COLUMN_COUNT = 11;
    public static final String PARAMETERS = Sql.repeat("?", ", ", COLUMN_COUNT);

    private StoredEvent() {}

    public static EncodedEvent encode(EventCodec codec, DomainEvent event) {
        return Checks.notNull(event, "event") instanceof UndecodableEvent undecodable
                ? undecodable.encoded()
                : codec.encode(event);
    }

    /** Adds the columns' values, and returns the payload's size. */
    public static int addValues(EncodedEvent encoded, Map<String, String> headers, List<@Nullable Object> values) {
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
        byte[] data = encoded.data();
        values.add(data);
        values.add(StoredHeaders.write(headers));
        return data.length;
    }

    /** Reads a row, whichever part of it is damaged. */
    public static Envelope read(ResultSet row, EventCodec codec, String stream, long position) throws SQLException {
        String name = Sql.text(row, "event_name");
        byte[] data = Objects.requireNonNullElse(row.getBytes("data"), new byte[0]);
        Map<String, String> headers = StoredHeaders.read(Sql.text(row, "headers"));
        Columns columns = new Columns(
                Sql.text(row, "event_id"),
                Sql.text(row, "aggregate_id"),
                row.getLong("aggregate_version"),
                row.getLong("occurred_at"),
                row.getLong("occurred_nanos"),
                Sql.text(row, "correlation_id"),
                Sql.textOrNull(row, "causation_id"),
                Sql.textOrNull(row, "triggered_by"));
        try {
            EncodedEvent encoded = new EncodedEvent(columns.metadata(), name, data);
            return new Envelope(stream, position, encoded, headers, () -> codec.decode(encoded));
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException corrupt) {
            // Stand-in metadata keeps the row's place. Its name changes too, so that it never decodes with made-up
            // values.
            UndecodableEvent event = new UndecodableEvent(
                    new EncodedEvent(columns.standIn(data), "corrupt:" + name, data),
                    "its metadata is corrupt (" + Failures.summary(corrupt) + "): " + columns.describe());
            return new Envelope(stream, position, event.encoded(), headers, () -> event);
        }
    }

    private record Columns(
            String eventId,
            String aggregateId,
            long aggregateVersion,
            long occurredAt,
            long occurredNanos,
            String correlationId,
            @Nullable String causationId,
            @Nullable String triggeredBy) {
        EventMetadata metadata() {
            Instant time = Instant.ofEpochSecond(occurredAt, occurredNanos);
            return with(UUID.fromString(eventId), aggregateId, time, correlationId);
        }

        EventMetadata standIn(byte[] data) {
            UUID id = UUID.nameUUIDFromBytes((describe() + aggregateVersion + Arrays.hashCode(data)).getBytes(UTF_8));
            return with(id, aggregateId.isBlank() ? "unknown-" + id : aggregateId, Instant.EPOCH, id.toString());
        }

        String describe() {
            return "event_id '%s', aggregate_id '%s', occurred_at %d, occurred_nanos %d, correlation_id '%s'"
                    .formatted(
                            Text.line(eventId),
                            Text.line(aggregateId),
                            occurredAt,
                            occurredNanos,
                            Text.line(correlationId));
        }

        private EventMetadata with(UUID id, String aggregate, Instant time, String correlation) {
            return new EventMetadata(id, aggregate, aggregateVersion, time, correlation, causationId, triggeredBy);
        }
    }
}
