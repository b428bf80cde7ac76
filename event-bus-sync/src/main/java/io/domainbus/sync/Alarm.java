package io.domainbus.sync;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** At most one pending timer. Safe to use from any thread. */
final class Alarm {
    private final BusScheduler scheduler;
    private final Executor executor;

    @GuardedBy("this")
    private @Nullable Registration timer;

    @GuardedBy("this")
    private long settings;

    @GuardedBy("this")
    private boolean closed;

    Alarm(BusScheduler scheduler, Executor executor) {
        this.scheduler = scheduler;
        this.executor = executor;
    }

    /** Replaces the pending timer. The task runs on the executor, unless the alarm is cleared before it starts. */
    synchronized void set(Duration delay, Runnable task) {
        clear();
        if (!closed) {
            long setting = settings;
            try {
                timer = scheduler.schedule(delay, () -> executor.execute(() -> ring(setting, task)));
            } catch (RejectedExecutionException schedulerClosed) {
                closed = true;
            }
        }
    }

    synchronized boolean isSet() {
        return timer != null;
    }

    synchronized void clear() {
        settings++;
        if (timer != null) {
            timer.close();
            timer = null;
        }
    }

    synchronized void close() {
        closed = true;
        clear();
    }

    private void ring(long setting, Runnable task) {
        synchronized (this) {
            if (setting != settings) {
                return;
            }
            timer = null;
        }
        task.run();
    }
}
