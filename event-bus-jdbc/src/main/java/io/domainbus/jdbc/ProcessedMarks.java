package io.domainbus.jdbc;

import io.domainbus.ProcessedEventStore;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Which events each subscription has handled. Expired marks are swept by the calls that add new ones. */
final class ProcessedMarks implements ProcessedEventStore {
    private static final int SWEEP_SIZE = 1_000;
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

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
        return database.read(sql -> contains(sql, subscription, eventId));
    }

    boolean contains(Sql sql, String subscription, UUID eventId) throws SQLException {
        return sql.exists("""
                SELECT 1 FROM {prefix}processed WHERE subscription_key = ? AND event_id = ? AND processed_at >= {now} - ?
                """, StoredText.key(subscription), eventId, retentionMillis);
    }

    @Override
    public void add(String subscription, UUID eventId) {
        database.upsert(sql -> claim(sql, subscription, eventId));
        sweepIfDue();
    }

    /**
     * Sets the mark, and returns the transaction's id, which is empty if the database has none. Returns nothing if the mark was
     * set already. Waits for a transaction that is setting it.
     */
    Optional<String> claim(Sql sql, String subscription, UUID eventId) throws SQLException {
        return sql.one(
                        "{claimMarks {markRow}}",
                        row -> Optional.ofNullable(row.getString("id")),
                        StoredText.key(subscription),
                        eventId,
                        retentionMillis)
                .flatMap(id -> id);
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
        return database.write(sql -> sql.update("{sweepMarks " + retentionMillis + "}", SWEEP_SIZE));
    }
}
