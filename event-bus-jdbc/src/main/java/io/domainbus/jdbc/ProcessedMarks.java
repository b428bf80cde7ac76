package io.domainbus.jdbc;

import io.domainbus.ProcessedEventStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/** Which events each subscription has handled. Expired marks are swept by the calls that add new ones. */
final class ProcessedMarks implements ProcessedEventStore {
    private static final int SWEEP_SIZE = 1_000;
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

    private final Database database;
    private final long retentionMillis;
    private final long sweepIntervalNanos;
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private final Outage outage = new Outage("remove expired marks of processed events");
    private volatile long nextSweep = System.nanoTime();

    ProcessedMarks(Database database, Duration retention) {
        this.database = database;
        this.retentionMillis = retention.toMillis();
        this.sweepIntervalNanos = Math.min(retention.toNanos(), SWEEP_INTERVAL.toNanos());
    }

    @Override
    public boolean contains(String subscription, UUID eventId) {
        return database.read(sql -> sql.exists("""
                SELECT 1 FROM {prefix}processed
                WHERE subscription_key = ? AND event_id = ? AND processed_at >= {now} - ?
                """, StoredText.key(subscription), eventId, retentionMillis));
    }

    @Override
    public void add(String subscription, UUID eventId) {
        database.write(sql -> claim(sql, subscription, eventId));
        sweepIfDue();
    }

    /** Sets the mark, and returns false if it was set already. Waits for a transaction that is setting it. */
    boolean claim(Sql sql, String subscription, UUID eventId) throws SQLException {
        return sql.update("""
                INSERT INTO {prefix}processed AS mark (subscription_key, event_id, processed_at) VALUES (?, ?, {now})
                ON CONFLICT (subscription_key, event_id) DO UPDATE SET processed_at = excluded.processed_at
                WHERE mark.processed_at < excluded.processed_at - ?
                """, StoredText.key(subscription), eventId, retentionMillis) == 1;
    }

    /** Removes one batch, and is due again at once if there are more. Call it outside a transaction. Never throws. */
    void sweepIfDue() {
        if (System.nanoTime() - nextSweep >= 0 && sweeping.compareAndSet(false, true)) {
            outage.attempt(this::sweep);
            sweeping.set(false);
        }
    }

    private void sweep() {
        int removed = database.write(sql -> sql.update("""
                DELETE FROM {prefix}processed
                WHERE processed_at < {now} - ? AND (subscription_key, event_id) IN (
                    SELECT subscription_key, event_id FROM {prefix}processed
                    WHERE processed_at < {now} - ? ORDER BY processed_at LIMIT ?)
                """, retentionMillis, retentionMillis, SWEEP_SIZE));
        nextSweep = System.nanoTime() + (removed < SWEEP_SIZE ? sweepIntervalNanos : 0);
    }
}
