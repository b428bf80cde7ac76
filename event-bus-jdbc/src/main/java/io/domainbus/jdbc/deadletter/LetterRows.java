package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.EventCodec;
import io.domainbus.HandlerError;
import io.domainbus.jdbc.log.Fence;
import io.domainbus.jdbc.log.StoredEvent;
import io.domainbus.jdbc.log.StoredHeaders;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Tenure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes letters to their table and reads them back. Each read decodes the stored bytes anew, so a letter heals when the codec does. */
final class LetterRows {
    /** Selects a subscription's letters by its key. */
    static final String SELECT = "SELECT * FROM {prefix}dead_letters WHERE subscription_key = ? AND ";

    private static final String INSERT = """
            INSERT INTO {prefix}dead_letters (
                subscription, subscription_key, aggregate_key, stream, stream_position, {eventColumns},
                attempted_at, attempted_nanos, retry_count, error_handler, error_event, error_type, error_message,
                error_stack_trace, error_kind, retryable, due_at)
            SELECT ?, ?, ?, ?, ?, %s, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {now} + ? FROM {prefix}head
            """.formatted(StoredEvent.PARAMETERS);

    /** The letter ahead cannot go before this one is there, so a redrive elsewhere never ends without seeing it. */
    private static final String BEHIND_ANOTHER = """
            EXISTS (SELECT 1 FROM {prefix}dead_letters WHERE subscription_key = ? AND aggregate_key = ?
                          ORDER BY id LIMIT 1 {keepRow})""";

    private static final String SET_FAILURE = """
            UPDATE {prefix}dead_letters SET attempted_at = ?, attempted_nanos = ?, retry_count = ?, error_handler = ?,
                error_event = ?, error_type = ?, error_message = ?, error_stack_trace = ?, error_kind = ?, retryable = ?,
                due_at = {now} + ?, headers = ?
            WHERE subscription_key = ? AND event_id = ?""";

    private final Database database;
    private final EventCodec codec;

    LetterRows(Database database, EventCodec codec) {
        this.database = database;
        this.codec = codec;
    }

    void add(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure, @Nullable Duration dueIn) {
        List<@Nullable Object> values = values(letter, envelope, dueIn);
        database.upsert(sql -> setFailure(sql, letter, dueIn, "") || insert(sql, "1 = 1", values, tenure));
    }

    /** Returns whether the letter is there, and is the claimant's. */
    boolean failedAgain(DeadLetter letter, @Nullable Duration dueIn, String claimant) {
        return database.write(
                sql -> setFailure(sql, letter, dueIn, " AND coalesce(claimed_by, ?) = ?", claimant, claimant));
    }

    /** A letter that is there already loses its claimant, who then leaves it, and learns its place if it had none. */
    boolean park(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure) {
        String subscription = StoredText.key(letter.subscription());
        List<@Nullable Object> values = values(letter, envelope, null);
        Collections.addAll(values, subscription, StoredText.key(letter.event().aggregateId()));
        String parkAgain = """
                UPDATE {prefix}dead_letters SET claimed_by = NULL,
                    stream_position = CASE stream WHEN '' THEN ? ELSE stream_position END,
                    stream = CASE stream WHEN '' THEN ? ELSE stream END
                WHERE subscription_key = ? AND event_id = ?""";
        return database.upsert(sql -> sql.update(
                                parkAgain,
                                position(envelope),
                                stream(envelope),
                                subscription,
                                letter.event().eventId())
                        == 1
                || insert(sql, BEHIND_ANOTHER, values, tenure));
    }

    /** A holder that has been replaced must add nothing: its successor would not know of the letter, and would overtake it. */
    private boolean insert(Sql sql, String condition, List<@Nullable Object> values, @Nullable Tenure tenure)
            throws SQLException {
        String insert = INSERT + "WHERE " + condition;
        if (!(tenure instanceof Fence fence && fence.database().equals(database))) {
            return sql.update(insert, values.toArray()) == 1;
        }
        List<@Nullable Object> fenced = new ArrayList<>(values);
        fenced.addAll(fence.values());
        boolean inserted = sql.update(insert + " AND " + Fence.HOLDS, fenced.toArray()) == 1;
        if (!inserted) {
            fence.require(sql);
        }
        return inserted;
    }

    List<DeadLetter> list(String query, Object... values) {
        return database.read(sql -> sql.list(query, this::read, values));
    }

    DeadLetter read(ResultSet row) throws SQLException {
        Envelope stored = StoredEvent.read(row, codec, "", 0);
        String errorType = Sql.textOrNull(row, "error_type");
        Optional<HandlerError> error = errorType == null
                ? Optional.empty()
                : Optional.of(new HandlerError(
                        Sql.text(row, "error_handler"),
                        Sql.text(row, "error_event"),
                        stored.event().eventId(),
                        errorType,
                        Sql.text(row, "error_message"),
                        Sql.text(row, "error_stack_trace")));
        boolean wasRetried = error.isEmpty() || row.getInt("retry_count") > 0;
        return new DeadLetter(
                Sql.text(row, "subscription"),
                stored.event(),
                error,
                Instant.ofEpochSecond(row.getLong("attempted_at"), row.getInt("attempted_nanos")),
                row.getInt("retry_count"),
                row.getLong("id"),
                row.getObject("retryable") != null ? row.getInt("retryable") != 0 : wasRetried,
                stored.headers());
    }

    private static boolean setFailure(
            Sql sql, DeadLetter letter, @Nullable Duration dueIn, String condition, Object... more)
            throws SQLException {
        List<@Nullable Object> values = failure(letter, dueIn);
        Collections.addAll(
                values,
                StoredHeaders.write(letter.headers()),
                StoredText.key(letter.subscription()),
                letter.event().eventId());
        Collections.addAll(values, more);
        return sql.update(SET_FAILURE + condition, values.toArray()) == 1;
    }

    private List<@Nullable Object> values(DeadLetter letter, @Nullable Envelope envelope, @Nullable Duration dueIn) {
        List<@Nullable Object> values = new ArrayList<>();
        Collections.addAll(
                values,
                letter.subscription(),
                StoredText.key(letter.subscription()),
                StoredText.key(letter.event().aggregateId()),
                stream(envelope),
                position(envelope));
        StoredEvent.addValues(
                envelope != null ? envelope.encoded() : StoredEvent.encode(codec, letter.event()),
                letter.headers(),
                values);
        values.addAll(failure(letter, dueIn));
        return values;
    }

    private static List<@Nullable Object> failure(DeadLetter letter, @Nullable Duration dueIn) {
        List<@Nullable Object> values = new ArrayList<>();
        Instant time = letter.attemptedAt();
        Collections.addAll(values, time.getEpochSecond(), time.getNano(), letter.retryCount());
        letter.error()
                .ifPresentOrElse(
                        error -> Collections.addAll(
                                values,
                                error.handlerName(),
                                error.eventName(),
                                error.type(),
                                error.message(),
                                error.stackTrace()),
                        () -> values.addAll(Collections.nCopies(5, null)));
        values.add(letter.errorKind());
        values.add(letter.retryable() ? 1 : 0);
        values.add(dueIn == null ? OptionalLong.empty() : OptionalLong.of(dueIn.toMillis()));
        return values;
    }

    private static String stream(@Nullable Envelope envelope) {
        return envelope == null ? "" : StoredText.key(envelope.stream());
    }

    private static long position(@Nullable Envelope envelope) {
        return envelope == null ? 0 : envelope.position();
    }
}
