package io.domainbus.jdbc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to relay: one row, on the database's clock, that its owner renews and the others watch.
 *
 * <p>Invariant: a tenure ends here before the row expires there, since it is counted from before the statement was sent
 * and is a sixth shorter. One thread talks to the database. A second ends the tenure on time even if the first hangs.
 */
final class Lease {
    private static final Logger log = LoggerFactory.getLogger(Lease.class);
    private static final long TICK_MILLIS = 100;
    private static final String AVAILABLE = " WHERE name = 'relay' AND (owner = ? OR expires_at <= {now})";
    private static final String OWNED = " WHERE name = 'relay' AND owner = ?";

    private final Database database;
    private final Destination destination;
    private final Duration length;
    private final String owner = UUID.randomUUID().toString();
    private final Outage outage = new Outage("take or renew the outbox lease");
    private final ScheduledExecutorService threads = Daemons.pool("outbox-lease", 2);
    private volatile Runnable onChange = () -> {};
    private volatile @Nullable Tenure tenure;
    private long renewAt;

    @GuardedBy("this")
    private boolean closed;

    Lease(Database database, Destination destination, Duration length) {
        this.database = database;
        this.destination = destination;
        this.length = length;
    }

    /** Makes the first attempt on the calling thread. */
    void start(Runnable onChange) {
        this.onChange = onChange;
        Runnable keep = () -> outage.attempt(this::keep);
        keep.run();
        for (Runnable task : List.of(keep, this::dropIfOver)) {
            var unused = threads.scheduleWithFixedDelay(task, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    String owner() {
        return owner;
    }

    /** Returns null while standing by. */
    @Nullable
    Tenure tenure() {
        Tenure current = tenure;
        return current == null || current.isOver() ? null : current;
    }

    /** Ends the tenure for good. The row stays this owner's, so that last acknowledgements pass, until released. */
    synchronized void close() {
        closed = true;
        threads.shutdown();
        drop();
    }

    /** Lets another instance take over at once. Call after {@link #close()}. */
    void release() throws InterruptedException {
        // An attempt that is under way could take the row again.
        threads.awaitTermination(length.toMillis(), TimeUnit.MILLISECONDS);
        database.write(sql -> sql.update("UPDATE {prefix}lease SET owner = '', expires_at = 0" + OWNED, owner));
    }

    private void keep() {
        dropIfOver();
        Tenure held = tenure;
        long start = System.nanoTime();
        long validUntil = Tenure.endOf(length);
        if (!destination.isOpen()) {
            drop();
        } else if (held == null) {
            if (database.read(sql -> sql.exists("SELECT 1 FROM {prefix}lease" + AVAILABLE, owner))
                    && claim(AVAILABLE, start)) {
                begin(new Tenure(validUntil));
            }
        } else if (start - renewAt >= 0) {
            if (claim(OWNED, start)) {
                held.extendTo(validUntil);
            } else {
                held.end();
            }
        }
    }

    private boolean claim(String condition, long start) {
        String claim = "UPDATE {prefix}lease SET owner = ?, expires_at = {now} + ?" + condition;
        int claimed = database.write(sql -> sql.update(claim, owner, length.toMillis(), owner));
        renewAt = start + length.toNanos() / 6;
        return claimed == 1;
    }

    private synchronized void begin(Tenure next) {
        if (!closed && !next.isOver()) {
            destination.own(aggregateId -> true);
            tenure = next;
            log.info("This instance relays the outbox, as {}", owner);
            onChange.run();
        }
    }

    private synchronized void dropIfOver() {
        Tenure held = tenure;
        if (held != null && held.isOver()) {
            log.warn("This instance has lost the outbox lease; it withdraws what has not started, and stands by");
            drop();
        }
    }

    private synchronized void drop() {
        Tenure held = tenure;
        if (held != null) {
            tenure = null;
            held.end();
            destination.own(aggregateId -> false);
            onChange.run();
        }
    }
}
