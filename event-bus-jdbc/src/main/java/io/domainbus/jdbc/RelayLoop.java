package io.domainbus.jdbc;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventCodec;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A relay's thread: collect outcomes, publish, delete what is settled, read, and sleep until one of them is due.
 *
 * <p>All that it knows about the table belongs to a {@link Shift}, which is thrown away with its tenure; the next one
 * starts from the lowest row. Only acknowledgements outlive a shift, and they are sent before anything is read again.
 * Other threads touch the volatile fields and unpark this one.
 */
final class RelayLoop {
    private static final Logger log = LoggerFactory.getLogger(RelayLoop.class);

    private final OutboxTable table;
    private final EventCodec codec;
    private final Destination destination;
    private final RelaySettings settings;
    private final Lease lease;
    private final Acknowledgements settled;
    private final Outage outage = new Outage("relay the outbox");
    private final Thread thread = Daemons.thread("outbox-relay", this::run);
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private @Nullable Shift shift;

    private volatile boolean woken;
    private volatile @Nullable Long stopBy;
    private volatile int inFlight;
    private volatile int retrying;

    RelayLoop(Database database, EventCodec codec, Destination destination, RelaySettings settings) {
        this.table = OutboxTable.of(database);
        this.codec = codec;
        this.destination = destination;
        this.settings = settings;
        this.lease = new Lease(database, destination, settings.leaseLength());
        this.settled = new Acknowledgements(table, lease.owner());
    }

    void start() {
        lease.start(this::signal);
        thread.start();
    }

    void wake() {
        if (!woken) {
            woken = true;
            signal();
        }
    }

    RelayStats stats() {
        return new RelayStats(lease.tenure() != null, settled.total(), inFlight, retrying);
    }

    /** Asks the loop to stop. A later call may shorten the grace. */
    synchronized CompletableFuture<Void> stop(Duration grace) {
        long deadline = System.nanoTime() + grace.toNanos();
        Long earlier = stopBy;
        if (earlier == null || deadline - earlier < 0) {
            stopBy = deadline;
        }
        signal();
        return stopped.copy();
    }

    /** Stops renewing the lease on behalf of a thread that is stuck. */
    void abandon() {
        lease.close();
        thread.interrupt();
    }

    boolean callerMayWait() {
        return Thread.currentThread() != thread && destination.callerMayBlock();
    }

    private void signal() {
        LockSupport.unpark(thread);
    }

    private void run() {
        for (long pause = 0; stopBy == null; ) {
            sleep(pause);
            long backOff = outage.remainingNanos();
            pause = backOff > 0 || stopBy != null ? backOff : tryStep();
        }
        try (destination) {
            finish();
        } catch (InterruptedException | RuntimeException failure) {
            log.warn(
                    "The relay did not close cleanly; its lease will expire, and some events may be repeated", failure);
        } finally {
            stopped.complete(null);
        }
    }

    private long tryStep() {
        try {
            return step();
        } catch (RuntimeException | Error failure) {
            outage.failed(failure);
            if (shift != null && failure instanceof StoreException) {
                shift.reader.distrust();
            } else if (shift != null) {
                shift.tenure.end(); // it may have been left half way
            }
            return 0;
        } finally {
            inFlight = shift == null ? 0 : shift.window.inFlight();
            retrying = shift == null ? 0 : shift.window.backingOff();
        }
    }

    /** Returns how long to sleep. */
    private long step() {
        if (shift != null && shift.tenure.isOver()) {
            endShift();
        }
        if (shift == null) {
            settled.flush();
            Tenure tenure = lease.tenure();
            if (tenure == null) {
                return Long.MAX_VALUE;
            }
            shift = new Shift(tenure);
        }
        return shift.step();
    }

    private void endShift() {
        if (shift != null) {
            shift.tenure.end();
            shift.courier.collect(settled);
            shift = null;
        }
    }

    private void finish() throws InterruptedException {
        try {
            if (shift != null) {
                shift.awaitCalls();
            }
        } finally {
            lease.close();
            endShift();
            inFlight = 0;
            retrying = 0;
        }
        settled.flush();
        lease.release();
    }

    private static void sleep(long nanos) {
        // An inline handler may have left the flag set, which would make every sleep end at once.
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }

    /** The work of one tenure. */
    private final class Shift {
        final Tenure tenure;
        final Window window = new Window(settings.maxInFlight());
        final OutboxReader reader = new OutboxReader(table, window, settings.pollInterval());
        final Courier courier;

        Shift(Tenure tenure) {
            this.tenure = tenure;
            this.courier = new Courier(tenure, window, codec, destination, RelayLoop.this::signal);
        }

        long step() {
            courier.collect(settled);
            boolean allSent = courier.send();
            Lane behind = window.nextToCatchUp();
            // Catching up reads a range again, so nothing settled may be left in it.
            if ((behind != null || settled.nanosUntilDue(System.nanoTime()) <= 0) && !settled.flush()) {
                tenure.end();
                return 0;
            }
            if (behind != null) {
                reader.catchUp(behind);
            } else if (window.isEmpty() && settled.isEmpty()) {
                reader.startOverIfDistrusted();
            }
            if (reader.nanosUntilRead(System.nanoTime(), woken) <= 0) {
                woken = false;
                reader.read();
                outage.ended();
                return 0;
            }
            return behind != null || !allSent ? 0 : nanosUntilDue();
        }

        /** Waiting for a connection or a lock may have used up an unpark, so this looks at every cause again. */
        private long nanosUntilDue() {
            long now = System.nanoTime();
            long due = Math.min(
                    reader.nanosUntilRead(now, woken),
                    Math.min(settled.nanosUntilDue(now), window.nanosUntilRetry(now)));
            // Under load, waking for each call that only needs acknowledging would cost more than the call.
            courier.signalOutcomes(window.dependsOnCalls() || due > Acknowledgements.MAX_DELAY);
            return courier.hasOutcomes() || tenure.isOver() ? 0 : due;
        }

        void awaitCalls() {
            courier.signalOutcomes(true);
            for (courier.collect(settled); window.inFlight() > 0 && !tenure.isOver(); courier.collect(settled)) {
                long left = requireNonNull(stopBy) - System.nanoTime();
                if (left <= 0) {
                    return;
                }
                sleep(left);
            }
        }
    }
}
