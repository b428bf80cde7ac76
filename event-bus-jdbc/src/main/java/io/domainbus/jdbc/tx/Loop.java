package io.domainbus.jdbc.tx;

import io.domainbus.spi.Backoff;
import io.domainbus.support.CleanThreads;
import io.domainbus.support.Failures;
import io.domainbus.support.LogThrottle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A background job on a thread of its own, which nothing that the job throws can end, not even a full heap. The thread starts
 * when the loop is woken. It is a daemon, since all that it works on is in the database. Safe to use from any thread.
 */
public final class Loop {
    /** What a step returns to end the thread, until the loop is woken again. */
    public static final long DONE = Long.MIN_VALUE;

    private static final Logger log = LoggerFactory.getLogger(Loop.class);
    private static final long LONGEST_BACK_OFF = TimeUnit.SECONDS.toNanos(1);

    private final String name;
    private final String job;
    private final LongSupplier step;
    private final CleanThreads threads = new CleanThreads();
    private final LogThrottle throttle = new LogThrottle(1, Duration.ofSeconds(30));
    private volatile @Nullable Thread thread;
    private volatile boolean woken;
    private int failures;
    private boolean reported;

    /**
     * Makes a loop that has not started.
     *
     * @param job completes the sentence "Cannot …"
     * @param step returns how many nanoseconds to sleep, unless woken
     */
    public Loop(String name, String job, LongSupplier step) {
        this.name = "domainbus-" + name;
        this.job = job;
        this.step = step;
        // A class that fails to load on a full heap stays broken, so those that a failure needs are loaded now.
        Throwable rehearsal = new IllegalStateException(Backoff.after(1).toString());
        rehearsal.setStackTrace(Thread.currentThread().getStackTrace()); // JDK frames load a class of their own
        var unused = Failures.stackTrace(rehearsal);
    }

    /** Has it make a step soon. Cheap, and never blocks. */
    public void wake() {
        if (!woken) {
            woken = true;
            LockSupport.unpark(thread);
        }
        if (thread == null) {
            start();
        }
    }

    /** Returns how many steps in a row have failed. For the loop's own thread. */
    public int failures() {
        return failures;
    }

    private synchronized void start() {
        if (thread == null) {
            Thread started = threads.newThread(name, this::run);
            started.setDaemon(true);
            started.start();
            thread = started;
            LockSupport.unpark(started); // for a wake-up that came in between
        }
    }

    private void run() {
        for (long pause = 0; pause != DONE || !end(); ) {
            boolean unused = Thread.interrupted();
            if (!woken) {
                LockSupport.parkNanos(pause);
            }
            woken = false;
            try {
                pause = step.getAsLong();
                succeeded();
            } catch (Throwable failure) {
                backOff(failure);
                pause = 0;
            }
        }
    }

    /** In this order, so that whoever wakes it either is seen here or starts another thread. */
    private synchronized boolean end() {
        thread = null;
        if (woken) {
            thread = Thread.currentThread();
        }
        return thread == null;
    }

    private void succeeded() {
        if (reported) {
            reported = false;
            log.info("Able to {} again (failures in a row: {})", job, failures);
        }
        failures = 0;
    }

    private void backOff(Throwable failure) {
        long delay = LONGEST_BACK_OFF;
        try {
            delay = Math.min(delay, Backoff.after(++failures).toNanos());
            if (throttle.admit(System.nanoTime()) != null) {
                reported = true;
                log.warn(
                        "Cannot {}; will keep trying (failures in a row: {}): {}",
                        job,
                        failures,
                        Failures.stackTrace(failure));
            }
        } catch (Throwable heapIsStillFull) {
            // The next failure is reported instead.
        }
        for (long end = System.nanoTime() + delay; delay > 0; delay = end - System.nanoTime()) {
            LockSupport.parkNanos(delay);
        }
    }
}
