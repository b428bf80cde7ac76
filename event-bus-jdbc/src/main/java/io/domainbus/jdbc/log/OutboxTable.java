package io.domainbus.jdbc.log;

import io.domainbus.EncodedEvent;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table where events wait from their transaction until they are given their places in the log. Its ids are taken at insert
 * and seen at commit, so nothing reads it by position: whatever rows are there are moved, lowest first.
 */
public final class OutboxTable {
    /** Added to the old lease's end, which so stays known: a thousand years. */
    private static final long FENCE = Duration.ofDays(365_000).toMillis();

    private static final long OLD_LEASE_MILLIS = 6_000;
    private static final int ROWS_PER_INSERT = 32;
    private static final List<String> INSERTS = IntStream.rangeClosed(1, ROWS_PER_INSERT)
            .mapToObj(rows -> "INSERT INTO {prefix}outbox ({eventColumns}) VALUES "
                    + Sql.repeat("(" + StoredEvent.PARAMETERS + ")", ", ", rows))
            .toList();

    /** So many rows were moved, and the log now ends at this position. */
    public record Moved(int rows, long end) {
        static final Moved NONE = new Moved(0, 0);
    }

    private final Database database;

    public OutboxTable(Database database) {
        this.database = database;
    }

    /** Returns the id of one of the new rows, if the database may roll them back and let the transaction go on. */
    public OptionalLong append(Sql sql, List<EncodedEvent> events, Map<String, String> headers) throws SQLException {
        OptionalLong id = OptionalLong.empty();
        List<@Nullable Object> values = new ArrayList<>();
        int rows = 0;
        long bytes = 0;
        for (Iterator<EncodedEvent> rest = events.iterator(); rest.hasNext(); ) {
            bytes += StoredEvent.addValues(rest.next(), headers, values);
            if (++rows == ROWS_PER_INSERT || bytes > Sql.LARGE || !rest.hasNext()) {
                if (id.isEmpty() && database.has("rollsBack")) {
                    id = OptionalLong.of(sql.insert(INSERTS.get(rows - 1), values.toArray()));
                } else {
                    sql.update(INSERTS.get(rows - 1), values.toArray());
                }
                values.clear();
                rows = 0;
                bytes = 0;
            }
        }
        return id;
    }

    /** Returns whether a row that this connection has appended, and not yet committed, is still there. */
    public boolean stillHas(Connection connection, long id) throws SQLException {
        return database.on(connection).exists("SELECT 1 FROM {prefix}outbox WHERE id = ?", id);
    }

    /** Moves committed rows to the end of the log. Instances take turns by the lock on the head row. */
    public Moved sequence(int limit) {
        long stamp = ThreadLocalRandom.current().nextLong();
        return database.has("sequence")
                ? database.write(sql ->
                                sql.one("{sequence}", row -> new Moved(row.getInt(2), row.getLong(1)), limit, stamp))
                        .orElse(Moved.NONE)
                : database.atomically(sql -> moveInRuns(sql, limit, stamp));
    }

    /** A run of ids without a gap has no room for a row that commits meanwhile. */
    private static Moved moveInRuns(Sql sql, int limit, long stamp) throws SQLException {
        sql.update("UPDATE {prefix}head SET position = position");
        long end = sql.number("SELECT position FROM {prefix}head");
        List<Long> ids = sql.list("SELECT id FROM {prefix}outbox ORDER BY id LIMIT ?", row -> row.getLong(1), limit);
        for (int from = 0, to = 1; to <= ids.size(); to++) {
            if (to == ids.size() || ids.get(to) != ids.get(to - 1) + 1) {
                long first = ids.get(from);
                long last = ids.get(to - 1);
                sql.update("""
                        INSERT INTO {prefix}log (position, stamp, logged_at, size, {eventColumns})
                        SELECT id + ?, ?, {now}, {eventSize}, {eventColumns} FROM {prefix}outbox WHERE id BETWEEN ? AND ?
                        """, end + from + 1 - first, stamp, first, last);
                sql.update("DELETE FROM {prefix}outbox WHERE id BETWEEN ? AND ?", first, last);
                from = to;
            }
        }
        sql.update("UPDATE {prefix}head SET position = ?", end + ids.size());
        return new Moved(ids.size(), end + ids.size());
    }

    /**
     * Takes the lease of schema version 1 for good, so that its relays, which delete what they have delivered, stop. Returns
     * how long one of them may yet take to notice.
     */
    public Duration fenceOffVersionOne() {
        String ofOldRelay = " WHERE name = 'relay' AND owner <> 'version 2'";
        if (database.read(sql -> sql.exists("SELECT 1 FROM {prefix}lease" + ofOldRelay))) {
            database.write(sql -> sql.update(
                    "UPDATE {prefix}lease SET owner = 'version 2', expires_at = expires_at + ?" + ofOldRelay, FENCE));
        }
        long left = database.read(sql -> sql.number("SELECT expires_at - ? - {now} FROM {prefix}lease", FENCE));
        return Duration.ofMillis(Math.max(0, Math.min(left, OLD_LEASE_MILLIS)));
    }
}
