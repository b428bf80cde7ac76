package io.domainbus.sync.support;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.spi.Backoff;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks one at a time and in order on a shared pool, and holds no thread while it has none. It keeps its thread
 * from one task to the next, which spares a hand-off, but for no longer than a time slice.
 */
public final class Serial implements Executor {
    private static final Logger log = LoggerFactory.getLogger(Serial.class);
    private static final long SLICE_NANOS = Duration.ofMillis(50).toNanos();
    private static final ThreadLocal<Boolean> inTask = ThreadLocal.withInitial(() -> false);

    private final BusScheduler scheduler;
    private final Executor pool;
    private final Runnable onPoolClosed;

    @GuardedBy("this")
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    @GuardedBy("this")
    private boolean scheduled;

    public Serial(BusScheduler scheduler, Executor pool, Runnable onPoolClosed) {
        this.scheduler = scheduler;
        this.pool = pool;
        this.onPoolClosed = onPoolClosed;
    }

    /** Returns whether the caller is one of the sync's own tasks, which must not wait for another. */
    public static boolean isInTask() {
        return inTask.get();
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            if (scheduled) {
                return;
            }
            scheduled = true;
        }
        schedule(0);
    }

    private void schedule(int refusals) {
        try {
            pool.execute(this::drain);
        } catch (RejectedExecutionException closed) {
            onPoolClosed.run();
        } catch (OutOfMemoryError noThread) {
            scheduler.schedule(Backoff.after(refusals + 1), () -> schedule(refusals + 1));
            log.error("The sync could not get a thread, and will try again", noThread);
        }
    }

    private void drain() {
        long began = scheduler.nanoTime();
        boolean nested = inTask.get();
        inTask.set(true);
        try {
            for (Runnable task = take(); task != null; task = take()) {
                run(task);
                if (scheduler.nanoTime() - began > SLICE_NANOS) {
                    schedule(0);
                    break;
                }
            }
        } finally {
            inTask.set(nested); // the thread goes on to work for others
        }
    }

    private static void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error unexpected) {
            log.error("A sync task failed", unexpected);
        }
    }

    private synchronized @Nullable Runnable take() {
        Runnable task = tasks.poll();
        scheduled = task != null;
        return task;
    }
}
