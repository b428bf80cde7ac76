package io.domainbus.jdbc;

import io.domainbus.EventBusException;
import io.domainbus.spi.DurableDeadLetterQueue.Request;
import io.domainbus.support.Failures;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Redrives and discards on their way between instances. A row is asked, then taken, then given an outcome, and its asker
 * removes it. It expires unless it is taken in time, and again if its taker stops renewing it.
 */
final class RequestTable {
    static final long POLL_MILLIS = 200;

    private static final String DONE = "done";
    private static final String NO_SUCH_LETTER = "no such letter";
    private static final String FAILED = "failed";
    private static final long ABANDONED_MILLIS = TimeUnit.HOURS.toMillis(1);

    private final Database database;
    private final Duration timeout;

    RequestTable(Database database, Duration timeout) {
        this.database = database;
        this.timeout = timeout;
    }

    Duration timeout() {
        return timeout;
    }

    long ask(String asker, Request request) {
        String discard = Objects.toString(request.discard(), null);
        return database.write(sql -> sql.one(
                        """
                INSERT INTO {prefix}requests (asker, subscription, aggregate_id, discard_event, expires_at)
                VALUES (?, ?, ?, ?, {now} + ?) RETURNING id
                """,
                        row -> row.getLong(1),
                        asker,
                        request.subscription(),
                        request.aggregateId(),
                        discard,
                        timeout.toMillis())
                .orElseThrow());
    }

    /** Removes and returns the asker's requests that have an outcome or have expired. */
    List<Answer> collect(String asker) {
        return database.write(sql -> {
            sql.update("DELETE FROM {prefix}requests WHERE expires_at < {now} - ?", ABANDONED_MILLIS);
            return sql.list("""
                    DELETE FROM {prefix}requests WHERE asker = ? AND (outcome IS NOT NULL OR expires_at < {now})
                    RETURNING id, taker, outcome, error
                    """, row -> new Answer(row.getLong("id"), failureOf(row)), asker);
        });
    }

    /** Returns the ids of the asker's requests that are still in the table. */
    Set<Long> open(String asker) {
        return Set.copyOf(database.read(
                sql -> sql.list("SELECT id FROM {prefix}requests WHERE asker = ?", row -> row.getLong(1), asker)));
    }

    List<Asked> untaken() {
        return database.read(sql -> sql.list(
                "SELECT * FROM {prefix}requests WHERE taker IS NULL AND expires_at >= {now} ORDER BY id", row -> {
                    String discard = Sql.textOrNull(row, "discard_event");
                    return new Asked(
                            row.getLong("id"),
                            new Request(
                                    Sql.text(row, "subscription"),
                                    Sql.text(row, "aggregate_id"),
                                    discard == null ? null : UUID.fromString(discard)));
                }));
    }

    boolean take(long id, String taker) {
        String take = "UPDATE {prefix}requests SET taker = ?, expires_at = {now} + ? WHERE id = ? AND taker IS NULL";
        return database.write(sql -> sql.update(take, taker, timeout.toMillis(), id)) == 1;
    }

    void renew(String taker) {
        String renew = "UPDATE {prefix}requests SET expires_at = {now} + ? WHERE taker = ? AND outcome IS NULL";
        database.write(sql -> sql.update(renew, timeout.toMillis(), taker));
    }

    void answer(Answer answer) {
        Throwable failure = answer.failure();
        String outcome = failure == null ? DONE : failure instanceof NoSuchElementException ? NO_SUCH_LETTER : FAILED;
        String error = failure == null ? null : Failures.summary(failure);
        database.write(sql -> sql.update(
                "UPDATE {prefix}requests SET outcome = ?, error = ? WHERE id = ?", outcome, error, answer.id()));
    }

    private @Nullable Throwable failureOf(ResultSet row) throws SQLException {
        return switch (Sql.text(row, "outcome")) {
            case DONE -> null;
            case NO_SUCH_LETTER -> new NoSuchElementException(Sql.text(row, "error"));
            case FAILED ->
                new EventBusException("The instance that owns the aggregate failed: " + Sql.text(row, "error"));
            default ->
                new EventBusException(
                        row.getString("taker") == null
                                ? "No instance that owns the aggregate took the request within %d s. Is a relay or feed running?"
                                        .formatted(timeout.toSeconds())
                                : "The instance that took the request stopped before it answered");
        };
    }

    record Asked(long id, Request request) {}

    record Answer(long id, @Nullable Throwable failure) {}
}
