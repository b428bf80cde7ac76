package io.domainbus.sync;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Knows which timers and pools have been handed out and not given back. */
final class WatchedScheduler extends ForwardingScheduler {
    final List<Duration> timers = new ArrayList<>();
    final Map<String, Workers> pools = new HashMap<>();

    WatchedScheduler(BusScheduler real) {
        super(real);
    }

    /** Starts below zero, as {@link System#nanoTime} may. */
    @Override
    public long nanoTime() {
        return real.nanoTime() - Duration.ofDays(1).toNanos();
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        timers.add(delay);
        AtomicBoolean pending = new AtomicBoolean(true);
        Runnable over = () -> {
            if (pending.getAndSet(false)) {
                timers.remove(delay);
            }
        };
        Registration timer = real.schedule(delay, () -> {
            over.run();
            task.run();
        });
        return () -> {
            over.run();
            timer.close();
        };
    }

    @Override
    public Workers workers(String name, int threads) {
        Workers pool = real.workers(name, threads);
        pools.put(name, pool);
        return new Workers() {
            @Override
            public void execute(Runnable task) {
                pool.execute(task);
            }

            @Override
            public void close() {
                pools.remove(name, pool);
                pool.close();
            }
        };
    }
}
