package io.domainbus.sync.support;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** At most one pending timer. Safe to use from any thread. */
public final class Alarm {
    private final BusScheduler scheduler;
    private final Executor executor;

    @GuardedBy("this")
    private @Nullable Registration timer;

    @GuardedBy("this")
    private Instant due = Instant.MIN;

    @GuardedBy("this")
    private long settings;

    @GuardedBy("this")
    private boolean closed;

    public Alarm(BusScheduler scheduler, Executor executor) {
        this.scheduler = scheduler;
        this.executor = executor;
    }

    /** Replaces the pending timer. The task runs on the executor, unless the alarm is cleared before it starts. */
    public synchronized void set(Duration delay, Runnable task) {
        clear();
        if (!closed) {
            long setting = settings;
            due = scheduler.clock().instant().plus(delay);
            try {
                timer = scheduler.schedule(delay, () -> executor.execute(() -> ring(setting, task)));
            } catch (RejectedExecutionException schedulerClosed) {
                closed = true;
            }
        }
    }

    public synchronized boolean isSet() {
        return timer != null;
    }

    /** Returns when the pending timer is due. */
    public synchronized Optional<Instant> dueAt() {
        return timer == null ? Optional.empty() : Optional.of(due);
    }

    public synchronized void clear() {
        settings++;
        if (timer != null) {
            timer.close();
            timer = null;
        }
    }

    public synchronized void close() {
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
