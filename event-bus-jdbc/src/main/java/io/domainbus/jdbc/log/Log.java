package io.domainbus.jdbc.log;

import io.domainbus.EventCodec;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.spi.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** The committed events in one order, and the head row that says where they begin and end. */
public final class Log {
    public static final String STREAM = "log";

    /** Half of what a subscription holds by default, so that it can take a whole page. */
    private static final int PAGE_ROWS = 512;

    private static final int PAGE_BYTES = 1 << 20;
    private static final int TRIM_ROWS = 5_000;

    /** On the head row: whether the database is still the one that an {@link Anchor} was read from. */
    static final String ANCHOR_HOLDS = """
            {incarnation} = ? AND (? <= trimmed OR ? = (SELECT stamp FROM {prefix}log WHERE position = ?))""";

    /** The newest event that an instance has read. While it is in its place, so is every event before it. */
    public record Anchor(long incarnation, long position, long stamp, long loggedAt) {
        List<Object> values() {
            return List.of(incarnation, position, stamp, position);
        }
    }

    /**
     * The head row.
     *
     * @param waiting whether the outbox has rows, if it was looked into
     * @param anchored whether the anchor that was asked about holds
     */
    public record Head(
            long position,
            long trimmed,
            long declared,
            long released,
            long incarnation,
            boolean waiting,
            boolean anchored) {}

    /** All the events after one position and up to another. */
    public record Page(long after, List<Envelope> events, long upTo, long lastStamp, long lastLoggedAt) {}

    private final Database database;
    private final EventCodec codec;

    public Log(Database database, EventCodec codec) {
        this.database = database;
        this.codec = codec;
    }

    public Head head() {
        return head(new Anchor(0, 0, 0, 0), true);
    }

    /** To look into the outbox is the dearer part, since its index is full of rows that have just left. */
    public Head head(Anchor anchor, boolean withOutbox) {
        String query = """
                {byIndex}SELECT position, trimmed, declared, released, {incarnation}, %s, CASE WHEN %s THEN 1 ELSE 0 END
                FROM {prefix}head WHERE id = 1""".formatted(withOutbox ? "(SELECT min(id) FROM {prefix}outbox)" : "NULL", ANCHOR_HOLDS);
        return database.read(sql -> sql.one(
                        query,
                        row -> new Head(
                                row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getLong(5),
                                row.getObject(6) != null,
                                row.getInt(7) == 1),
                        anchor.values().toArray()))
                .orElseThrow(() -> database.failure("The row of the table 'head' is missing", null));
    }

    /** Reads on from a position, up to an end that the log is known to have reached. A driver loads a whole result, so the server cuts it short. */
    public Page read(long after, long end) {
        long last = Math.min(end, after + PAGE_ROWS);
        long[] newest = new long[2];
        List<Envelope> events = database.read(sql -> sql.list(
                "{byIndex}SELECT * FROM {page} ORDER BY position",
                row -> {
                    newest[0] = row.getLong("stamp");
                    newest[1] = row.getLong("logged_at");
                    return StoredEvent.read(row, codec, STREAM, row.getLong("position"));
                },
                after,
                after,
                last,
                PAGE_BYTES));
        long upTo = events.isEmpty() ? last : events.get(events.size() - 1).position();
        return new Page(after, events, upTo, newest[0], newest[1]);
    }

    /** Returns an anchor at the end of the log. */
    public Anchor anchorAt(Head head) {
        Page last = read(head.position() - 1, head.position());
        return last.events().isEmpty()
                ? new Anchor(head.incarnation(), 0, 0, 0)
                : new Anchor(head.incarnation(), last.upTo(), last.lastStamp(), last.lastLoggedAt());
    }

    /** Returns the names of the events at these positions, which must be rising. */
    public List<String> namesAt(List<Long> positions) {
        return Sql.chunks(positions, PAGE_ROWS).stream()
                .flatMap(some -> database
                        .read(sql -> sql.list(
                                "SELECT event_name FROM {prefix}log WHERE position IN (%s) ORDER BY position"
                                        .formatted(Sql.repeat("?", ", ", some.size())),
                                row -> Sql.text(row, "event_name"),
                                some.toArray()))
                        .stream())
                .toList();
    }

    /** Returns the position before the first event that occurred at this time or later, if the log has one. */
    public OptionalLong before(Instant time) {
        return before(
                "occurred_at > ? OR (occurred_at = ? AND occurred_nanos >= ?)",
                time.getEpochSecond(),
                time.getEpochSecond(),
                time.getNano());
    }

    /** Returns the position before the first event that entered the log when the anchor did or later, if there is one. */
    public OptionalLong before(Anchor anchor) {
        return before("logged_at >= ?", anchor.loggedAt());
    }

    private OptionalLong before(String condition, Object... values) {
        String query = "SELECT min(position) - 1 AS found FROM {prefix}log WHERE " + condition;
        return database.read(sql -> {
                    sql.limitSilence(Database.PATIENT);
                    return sql.one(query, row -> Sql.numberIfAny(row, "found"), values);
                })
                .orElseThrow();
    }

    /** Notes that every subscription has passed a position by now. */
    public void passed(long position) {
        database.write(sql -> sql.update("""
                INSERT INTO {prefix}passed (position, passed_at) SELECT ?, {now} FROM {prefix}head
                WHERE trimmed < ? AND NOT EXISTS (SELECT 1 FROM {prefix}passed WHERE position >= ?)
                """, position, position, position));
    }

    /** Forgets when the positions after this one were passed, since a subscription has yet to pass them. */
    public void notPassed(long position) {
        if (database.read(sql -> sql.exists("SELECT 1 FROM {prefix}passed WHERE position > ? LIMIT 1", position))) {
            database.write(sql -> sql.update("DELETE FROM {prefix}passed WHERE position > ?", position));
        }
    }

    /** Removes one range of the events up to a position that were passed long enough ago. Returns whether there may be more. */
    public boolean trim(long settled, Duration retention) {
        long due = database.read(sql -> sql.number(
                "SELECT max(position) FROM {prefix}passed WHERE passed_at <= {now} - ?", retention.toMillis()));
        long trimmed = head().trimmed();
        long end = Math.min(Math.min(due, settled), trimmed + TRIM_ROWS);
        String delete = "DELETE FROM {prefix}log WHERE position > ? AND position <= ?";
        return end > trimmed
                && database.write(sql -> {
                    sql.update(delete, trimmed - TRIM_ROWS, trimmed); // what a trim that failed has left
                    // The head before its rows, so that a reader never takes a missing row for a log that has gone
                    // back.
                    sql.update("UPDATE {prefix}head SET trimmed = ? WHERE trimmed < ?", end, end);
                    sql.update(delete, trimmed, end);
                    sql.update("DELETE FROM {prefix}passed WHERE position <= ?", end);
                    return true;
                });
    }
}
