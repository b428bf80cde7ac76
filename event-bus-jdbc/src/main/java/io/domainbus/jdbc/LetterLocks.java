package io.domainbus.jdbc;

import io.domainbus.spi.DurableDeadLetterQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One subscription's locks on aggregates' letters: a row each, renewed by a thread that lives only while there are any.
 * A row that is no longer renewed, for whatever reason, expires. As with the {@link Lease}, a lock ends here first.
 */
final class LetterLocks implements DurableDeadLetterQueue.Locks {
    private static final int ROWS_PER_RENEWAL = 250;

    private final Database database;
    private final String subscriptionKey;
    private final Duration length;
    private final Map<String, Held> held = new ConcurrentHashMap<>();
    private final ScheduledExecutorService thread = Daemons.pool("letter-locks", 1);
    private final AtomicBoolean renewalIsDue = new AtomicBoolean();
    private final Outage outage = new Outage("renew the locks of redrives");
    private volatile boolean closed;

    LetterLocks(Database database, String subscription, Duration length) {
        this.database = database;
        this.subscriptionKey = StoredText.key(subscription);
        this.length = length;
    }

    @Override
    public boolean tryLock(String aggregateId) {
        unlock(aggregateId);
        Optional<Held> taken = database.write(sql -> {
            sql.update("DELETE FROM {prefix}letter_locks WHERE expires_at <= {now}");
            Tenure tenure = new Tenure(Tenure.endOf(length));
            return sql.one(
                    """
                    INSERT INTO {prefix}letter_locks (subscription_key, aggregate_key, expires_at) VALUES (?, ?, {now} + ?)
                    ON CONFLICT DO NOTHING RETURNING id
                    """,
                    row -> new Held(row.getLong(1), tenure),
                    subscriptionKey,
                    StoredText.key(aggregateId),
                    length.toMillis());
        });
        taken.ifPresent(lock -> held.put(aggregateId, lock));
        renewLater();
        return taken.isPresent();
    }

    @Override
    public boolean holds(String aggregateId) {
        Held lock = held.get(aggregateId);
        return lock != null && !lock.tenure().isOver();
    }

    @Override
    public void unlock(String aggregateId) {
        Held lock = held.remove(aggregateId);
        if (lock != null) {
            database.write(sql -> sql.update("DELETE FROM {prefix}letter_locks WHERE id = ?", lock.id()));
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private void renewLater() {
        if (!closed && !held.isEmpty() && renewalIsDue.compareAndSet(false, true)) {
            var unused = thread.schedule(this::renewAll, length.toNanos() / 6, TimeUnit.NANOSECONDS);
        }
    }

    private void renewAll() {
        List<Held> all = List.copyOf(held.values());
        for (int from = 0; from < all.size() && !closed; from += ROWS_PER_RENEWAL) {
            List<Held> some = all.subList(from, Math.min(all.size(), from + ROWS_PER_RENEWAL));
            outage.attempt(() -> renew(some));
        }
        renewalIsDue.set(false);
        renewLater();
    }

    /** A tenure that is not over afterwards had a row that had not expired, so there is no need to count them. */
    private void renew(List<Held> locks) {
        long validUntil = Tenure.endOf(length);
        List<Object> values = new ArrayList<>(List.of(length.toMillis()));
        locks.forEach(lock -> values.add(lock.id()));
        String renew = "UPDATE {prefix}letter_locks SET expires_at = {now} + ? WHERE id IN (%s)"
                .formatted(String.join(", ", Collections.nCopies(locks.size(), "?")));
        database.write(sql -> sql.update(renew, values.toArray()));
        locks.forEach(lock -> lock.tenure().extendTo(validUntil));
    }

    private record Held(long id, Tenure tenure) {}
}
