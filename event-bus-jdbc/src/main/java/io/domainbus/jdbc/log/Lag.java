package io.domainbus.jdbc.log;

import io.domainbus.Health;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.spi.Progress;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Measures what subscriptions have yet to finish, by their saved progress. */
public final class Lag {
    private static final int MOST_MARKS = 10_000;

    private final Database database;
    private final SubscriptionTable subscriptions;

    public Lag(Database database, SubscriptionTable subscriptions) {
        this.database = database;
        this.subscriptions = subscriptions;
    }

    /** Counts the events that a live subscription has yet to finish. While none is live, it counts those of all. */
    public long total() {
        // The rows first: a follow-up that an event's handler has committed is then seen whenever the event is not.
        return events(live(subscriptions.all()));
    }

    /** As {@link #total}, with the age of the oldest. */
    public Health.Lag backlog(List<SubscriptionRow> rows) {
        List<Progress> live = live(rows);
        long settled = live.stream().mapToLong(Progress::settled).min().orElse(Long.MAX_VALUE);
        return new Health.Lag(events(live), time(settled));
    }

    /** Returns how long ago the first event occurred that the log, or else the outbox, still has. */
    public Duration ageOfOldestKept() {
        return time(0);
    }

    public Health.Lag of(Progress progress) {
        return new Health.Lag(events(List.of(progress)), time(progress.settled()));
    }

    /** Counts the events that any of these has yet to finish. One that it has not read counts, whatever its type. */
    public long events(List<Progress> all) {
        long read = all.stream().mapToLong(Progress::read).min().orElse(Long.MAX_VALUE);
        List<Progress.Mark> marks = all.stream()
                .flatMap(progress -> progress.marks().stream())
                .filter(mark -> mark.position() <= read)
                .distinct()
                .limit(MOST_MARKS)
                .toList();
        return database.read(sql -> unread(sql, read) + (marks.isEmpty() ? 0 : marked(sql, marks, read)));
    }

    private static List<Progress> live(List<SubscriptionRow> rows) {
        boolean anyPresent = rows.stream().anyMatch(SubscriptionRow::present);
        return rows.stream()
                .filter(row -> anyPresent ? row.present() : row.holdsLog())
                .map(SubscriptionRow::ahead)
                .toList();
    }

    /** Returns how long ago the first event after a position occurred. */
    private Duration time(long settled) {
        Instant now = Instant.now();
        return database.read(sql -> {
                    Optional<Long> waiting = oldest(sql, "outbox", "id", 0);
                    return oldest(sql, "log", "position", settled).or(() -> waiting);
                })
                .map(millis -> Duration.ofMillis(Math.max(0, now.toEpochMilli() - millis)))
                .orElse(Duration.ZERO);
    }

    private static Optional<Long> oldest(Sql sql, String table, String order, long after) throws SQLException {
        return sql.one(
                "{byIndex}SELECT occurred_at, occurred_nanos FROM {prefix}%s WHERE %s > ? ORDER BY %2$s LIMIT 1"
                        .formatted(table, order),
                row -> (long) Math.max(0, row.getLong(1) * 1e3 + row.getLong(2) / 1e6),
                after);
    }

    private static long unread(Sql sql, long read) throws SQLException {
        return sql.one(
                        "SELECT position, trimmed, (SELECT count(*) FROM {prefix}outbox) FROM {prefix}head",
                        row -> Math.max(0, row.getLong(1) - Math.max(read, row.getLong(2))) + row.getLong(3))
                .orElse(0L);
    }

    private static long marked(Sql sql, List<Progress.Mark> marks, long read) throws SQLException {
        List<Object> values = new ArrayList<>(List.of(0));
        marks.stream().filter(mark -> !mark.finished()).forEach(mark -> values.add(mark.position()));
        int unfinished = values.size();
        marks.forEach(mark -> values.add(mark.position()));
        values.add(marks.stream().mapToLong(Progress.Mark::position).min().orElseThrow());
        values.add(read);
        String query = """
                SELECT count(*) FROM {prefix}log AS event JOIN (
                    SELECT aggregate_id, min(position + CASE WHEN position IN (%s) THEN 0 ELSE 1 END) AS first_position
                    FROM {prefix}log WHERE position IN (%s) GROUP BY aggregate_id) AS marked
                ON marked.aggregate_id = event.aggregate_id AND event.position >= marked.first_position
                WHERE event.position BETWEEN ? AND ?
                """.formatted(Sql.repeat("?", ", ", unfinished), Sql.repeat("?", ", ", marks.size()));
        return sql.number(query, values.toArray());
    }
}
