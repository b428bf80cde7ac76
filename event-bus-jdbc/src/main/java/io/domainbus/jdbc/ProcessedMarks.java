package io.domainbus.jdbc;

import io.domainbus.ProcessedEventStore;
import io.domainbus.jdbc.log.Lag;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.support.Failures;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which events each subscription has handled. Expired marks are swept by the calls that add new ones, but not
 * while their events may still wait in the outbox or the log.
 */
final class ProcessedMarks implements ProcessedEventStore {
    private static final Logger log = LoggerFactory.getLogger(ProcessedMarks.class);
    private static final int SWEEP_SIZE = 1_000;
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

    private static final int IDS_PER_STATEMENT = 500;

    /** For a handler that takes effect once, a mark counts until it is swept. */
    private static final long ANY_AGE = Duration.ofDays(50 * 365).toMillis();

    /**
     * The marks that a call has set.
     *
     * @param transactionId empty if the database has none
     * @param incarnation the database's, if any mark was set
     */
    record Claimed(Set<UUID> eventIds, String transactionId, long incarnation) {}

    /** A row that the claim returns. It has no transaction if the mark was set already. */
    private record Claim(UUID eventId, @Nullable String transactionId, long incarnation) {
        static Claim read(ResultSet row) throws SQLException {
            return new Claim(UUID.fromString(row.getString(1)), row.getString(2), row.getLong(3));
        }
    }

    private final Database database;
    private final Lag lag;
    private final long retentionMillis;
    private final long sweepIntervalNanos;
    private final Loop sweeper = new Loop("marks", "remove expired marks of processed events", this::sweep);
    private volatile long nextSweep = System.nanoTime();

    /** Only the sweeper touches it. */
    private boolean lastSweepFailed;

    ProcessedMarks(Database database, Lag lag, Duration retention) {
        this.database = database;
        this.lag = lag;
        this.retentionMillis = retention.toMillis();
        this.sweepIntervalNanos = Math.min(retention.toNanos(), SWEEP_INTERVAL.toNanos());
    }

    @Override
    public boolean contains(String subscription, UUID eventId) {
        return database.read(sql ->
                !among(sql, subscription, Set.of(eventId), retentionMillis).isEmpty());
    }

    /** Returns those of the events that are marked. */
    Set<UUID> among(Sql sql, String subscription, Set<UUID> eventIds) throws SQLException {
        return among(sql, subscription, eventIds, ANY_AGE);
    }

    private static Set<UUID> among(Sql sql, String subscription, Set<UUID> eventIds, long maxAge) throws SQLException {
        Set<UUID> marked = new HashSet<>();
        for (List<UUID> some : Sql.chunks(List.copyOf(eventIds), IDS_PER_STATEMENT)) {
            List<Object> values = new ArrayList<>(some);
            Collections.addAll(values, StoredText.key(subscription), maxAge);
            String query =
                    "SELECT event_id FROM {marksWithIds %s} AND subscription_key = ? AND processed_at >= {now} - ?"
                            .formatted(Sql.repeat("?", ", ", some.size()));
            marked.addAll(sql.list(query, row -> UUID.fromString(row.getString(1)), values.toArray()));
        }
        return marked;
    }

    @Override
    public void add(String subscription, UUID eventId) {
        database.upsert(sql -> claim(sql, subscription, Set.of(eventId), retentionMillis));
        sweepIfDue();
    }

    /** Sets the marks that are not set already. Waits for a transaction that is setting one. */
    Claimed claim(Sql sql, String subscription, Set<UUID> eventIds) throws SQLException {
        return claim(sql, subscription, eventIds, ANY_AGE);
    }

    private static Claimed claim(Sql sql, String subscription, Set<UUID> eventIds, long maxAge) throws SQLException {
        Set<UUID> claimed = new HashSet<>();
        String transactionId = "";
        long incarnation = 0;
        for (List<UUID> some : Sql.chunks(List.copyOf(eventIds), IDS_PER_STATEMENT)) {
            List<Object> values = new ArrayList<>(List.of(StoredText.key(subscription)));
            values.addAll(some);
            values.add(maxAge);
            String insert = "{claimMarks " + Sql.repeat("{idRow}", ", ", some.size()) + "}";
            for (Claim each : sql.list(insert, Claim::read, values.toArray())) {
                if (each.transactionId != null) {
                    claimed.add(each.eventId);
                    transactionId = each.transactionId;
                    incarnation = each.incarnation;
                }
            }
        }
        return new Claimed(claimed, transactionId, incarnation);
    }

    void sweepIfDue() {
        if (System.nanoTime() - nextSweep >= 0) {
            nextSweep = System.nanoTime() + sweepIntervalNanos;
            sweeper.wake();
        }
    }

    /**
     * One that fails is not repeated, and not reported, since the application may have closed its pool. Only a new mark brings
     * another sweep, so a second failure has some other cause.
     */
    private long sweep() {
        try {
            boolean more = removeSome() == SWEEP_SIZE;
            lastSweepFailed = false;
            return more ? 0 : Loop.DONE;
        } catch (RuntimeException failure) {
            if (lastSweepFailed) {
                log.warn("Cannot remove expired marks of processed events: {}", Failures.stackTrace(failure));
            }
            lastSweepFailed = true;
            return Loop.DONE;
        }
    }

    private int removeSome() {
        long age = Math.min(ANY_AGE, retentionMillis + lag.ageOfOldestKept().toMillis());
        return database.write(sql -> sql.update("{sweepMarks " + age + "}", SWEEP_SIZE));
    }
}
