package io.domainbus.jdbc;

import io.domainbus.ProcessedEventStore;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Which events each subscription has handled. Expired marks are swept by the calls that add new ones. */
final class ProcessedMarks implements ProcessedEventStore {
    private static final int SWEEP_SIZE = 1_000;
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

    private static final int IDS_PER_STATEMENT = 500;

    /**
     * The marks that a call has set.
     *
     * @param transactionId empty if the database has none
     */
    record Claimed(Set<UUID> eventIds, String transactionId) {}

    private final Database database;
    private final long retentionMillis;
    private final long sweepIntervalNanos;
    private final Loop sweeper = new Loop("marks", "remove expired marks of processed events", this::sweep);
    private volatile long nextSweep = System.nanoTime();

    ProcessedMarks(Database database, Duration retention) {
        this.database = database;
        this.retentionMillis = retention.toMillis();
        this.sweepIntervalNanos = Math.min(retention.toNanos(), SWEEP_INTERVAL.toNanos());
    }

    @Override
    public boolean contains(String subscription, UUID eventId) {
        return database.read(sql -> !among(sql, subscription, Set.of(eventId)).isEmpty());
    }

    /** Returns those of the events that are marked. */
    Set<UUID> among(Sql sql, String subscription, Set<UUID> eventIds) throws SQLException {
        Set<UUID> marked = new HashSet<>();
        for (List<UUID> some : Sql.chunks(List.copyOf(eventIds), IDS_PER_STATEMENT)) {
            List<Object> values = new ArrayList<>(List.of(StoredText.key(subscription), retentionMillis));
            values.addAll(some);
            String query = """
                    SELECT event_id FROM {prefix}processed WHERE subscription_key = ? AND processed_at >= {now} - ? AND event_id IN (%s)
                    """.formatted(Sql.repeat("?", ", ", some.size()));
            marked.addAll(sql.list(query, row -> UUID.fromString(row.getString(1)), values.toArray()));
        }
        return marked;
    }

    @Override
    public void add(String subscription, UUID eventId) {
        database.write(sql -> claim(sql, subscription, Set.of(eventId)));
        sweepIfDue();
    }

    /** Sets the marks that are not set already. Waits for a transaction that is setting one. */
    Claimed claim(Sql sql, String subscription, Set<UUID> eventIds) throws SQLException {
        Set<UUID> claimed = new HashSet<>();
        String transactionId = "";
        for (List<UUID> some : Sql.chunks(List.copyOf(eventIds), IDS_PER_STATEMENT)) {
            List<Object> values = new ArrayList<>(List.of(StoredText.key(subscription)));
            values.addAll(some);
            values.add(retentionMillis);
            String insert = """
                    INSERT INTO {prefix}processed AS mark (subscription_key, event_id, processed_at)
                    SELECT ?, column1, (SELECT {now}) FROM (VALUES %s) AS given WHERE true
                    ON CONFLICT (subscription_key, event_id) DO UPDATE SET processed_at = excluded.processed_at
                    WHERE mark.processed_at < excluded.processed_at - ? RETURNING event_id, (SELECT {transactionId}) AS id
                    """.formatted(Sql.repeat("(CAST(? AS {uuid}))", ", ", some.size()));
            for (var mark :
                    sql.list(insert, row -> Map.entry(row.getString(1), Sql.text(row, "id")), values.toArray())) {
                claimed.add(UUID.fromString(mark.getKey()));
                transactionId = mark.getValue();
            }
        }
        return new Claimed(claimed, transactionId);
    }

    void sweepIfDue() {
        if (System.nanoTime() - nextSweep >= 0) {
            nextSweep = System.nanoTime() + sweepIntervalNanos;
            sweeper.wake();
        }
    }

    /** One that has failed is left to the next call, since the application may have closed its pool. */
    private long sweep() {
        return sweeper.failures() == 0 && removeSome() == SWEEP_SIZE ? 0 : Loop.DONE;
    }

    private int removeSome() {
        return database.write(sql -> sql.update("""
                DELETE FROM {prefix}processed WHERE processed_at < {now} - ? AND (subscription_key, event_id) IN (
                    SELECT subscription_key, event_id FROM {prefix}processed
                    WHERE processed_at < {now} - ? ORDER BY processed_at LIMIT ?)
                """, retentionMillis, retentionMillis, SWEEP_SIZE));
    }
}
