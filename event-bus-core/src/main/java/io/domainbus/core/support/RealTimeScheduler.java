package io.domainbus.core.support;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import io.domainbus.support.Text;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the schedulers of real threads have in common: the system's time, and pools that end with the scheduler. */
public abstract class RealTimeScheduler implements BusScheduler, Registration {
    private static final Logger log = LoggerFactory.getLogger(RealTimeScheduler.class);
    private static final AtomicLong poolNumbers = new AtomicLong();

    private final Set<Workers> pools = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    protected RealTimeScheduler() {}

    /** Returns a supply that runs each of up to {@code size} tasks on a thread of its own, which bears the unique name. */
    protected abstract Workers threads(String name, int size);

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
        String unique = "domainbus-" + Text.line(name) + "-" + poolNumbers.incrementAndGet();
        ThreadPool pool = new ThreadPool(threads(unique, size), size);
        pools.add(pool);
        if (closed) {
            pool.close();
        }
        return workers(pool, () -> {
            if (pools.remove(pool)) {
                pool.close();
            }
        });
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
        pools.forEach(Workers::close);
        release();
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

    protected static Workers workers(Executor executor, Runnable close) {
        return new Workers() {
            @Override
            public void execute(Runnable task) {
                executor.execute(task);
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }
}
