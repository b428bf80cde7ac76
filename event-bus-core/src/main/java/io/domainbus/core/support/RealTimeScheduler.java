package io.domainbus.core.support;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import io.domainbus.support.Text;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the schedulers of real threads have in common: the system's time, and workers that end with the scheduler. */
public abstract class RealTimeScheduler implements BusScheduler, Registration {
    private static final Logger log = LoggerFactory.getLogger(RealTimeScheduler.class);

    @SuppressWarnings("this-escape") // no thread starts before the scheduler is used
    private final ThreadPool threads = new ThreadPool(this::startThread, this::schedule);

    private volatile boolean closed;

    protected RealTimeScheduler() {}

    /** Runs the task on a new thread, which ends with it. If none comes, this is called again. */
    protected abstract void startThread(Runnable task);

    /** Ends the timers and event loops. */
    protected abstract void release();

    @Override
    public final Clock clock() {
        return Clock.systemUTC();
    }

    @Override
    public final long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public final Workers workers(String name, int size) {
        return threads.share("domainbus-" + Text.line(name) + "-worker", size);
    }

    @Override
    public final boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException {
        try {
            future.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException | TimeoutException ended) {
            return future.isDone();
        }
    }

    @Override
    public final void close() {
        closed = true;
        threads.close();
        release();
    }

    protected final boolean isClosed() {
        return closed;
    }

    protected final void runTimer(Runnable task) {
        try {
            if (!closed) {
                task.run();
            }
        } catch (RuntimeException | Error failure) {
            HeapSpikes.note(failure);
            log.error("A timer's task failed", failure);
        }
    }
}
