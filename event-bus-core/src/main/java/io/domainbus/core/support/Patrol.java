package io.domainbus.core.support;

import io.domainbus.Registration;
import io.domainbus.support.CleanThreads;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a task at an interval, whatever it throws, until it is closed. It has a thread of its own and allocates nothing, since a
 * full heap may lose any timer, or end the thread that runs the timers.
 */
public final class Patrol implements Registration {
    private final Thread thread;
    private volatile boolean closed;

    public Patrol(String name, Duration interval, Runnable task) {
        long nanos = interval.toNanos();
        thread = new CleanThreads().newThread("domainbus-" + name, () -> run(nanos, task));
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    private void run(long nanos, Runnable task) {
        while (!closed) {
            try {
                boolean unused = Thread.interrupted();
                LockSupport.parkNanos(nanos);
                if (!closed) {
                    task.run();
                }
            } catch (Throwable heapIsFull) {
                // A line in the log would fail too, and the next round does the same work.
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
