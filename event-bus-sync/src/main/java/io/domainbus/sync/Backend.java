package io.domainbus.sync;

import io.domainbus.BusScheduler;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** What the requests of one collection share: their own threads, and the pause that the backend has asked for. */
final class Backend {
    private final BusScheduler scheduler;
    private final BusScheduler.Workers threads;
    private final Duration timeout;
    private final AtomicLong pausedUntil;
    private volatile long lastStart;

    Backend(Settings settings, String name, int threads) {
        this.scheduler = settings.scheduler();
        this.threads = scheduler.workers(name, threads);
        this.timeout = settings.fetchTimeout();
        this.lastStart = scheduler.nanoTime();
        this.pausedUntil = new AtomicLong(lastStart);
    }

    BusScheduler scheduler() {
        return scheduler;
    }

    BusScheduler.Workers threads() {
        return threads;
    }

    Duration timeout() {
        return timeout;
    }

    void pauseFor(Duration delay) {
        long until = scheduler.nanoTime() + delay.toNanos();
        pausedUntil.accumulateAndGet(until, (a, b) -> a - b > 0 ? a : b);
    }

    Duration remainingPause() {
        return Duration.ofNanos(Math.max(0, pausedUntil.get() - scheduler.nanoTime()));
    }

    /** Notes that a request has got a thread. */
    void started(long now) {
        lastStart = now;
    }

    long lastStart() {
        return lastStart;
    }
}
