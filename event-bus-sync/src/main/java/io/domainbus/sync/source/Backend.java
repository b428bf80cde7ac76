package io.domainbus.sync.source;

import io.domainbus.BusScheduler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** What the requests of one collection share: their own threads, and the pause that the backend has asked for. */
public final class Backend {
    private final BusScheduler scheduler;
    private final BusScheduler.Workers threads;
    private final String name;
    private final Duration timeout;
    private final Function<Throwable, Optional<Duration>> askedPause;
    private final AtomicLong pausedUntil;
    private volatile long lastStart;

    /** The function {@code askedPause} finds in a failure the pause that the backend asks for. */
    public Backend(
            BusScheduler scheduler,
            String name,
            int threads,
            Duration timeout,
            Function<Throwable, Optional<Duration>> askedPause) {
        this.scheduler = scheduler;
        this.name = name;
        this.threads = scheduler.workers(name + "-fetch", threads);
        this.timeout = timeout;
        this.askedPause = askedPause;
        this.lastStart = scheduler.nanoTime();
        this.pausedUntil = new AtomicLong(lastStart);
    }

    public BusScheduler scheduler() {
        return scheduler;
    }

    /** Returns a stream that runs the loop on a further thread, so that it holds up no request.  */
    public <I> Flow.Publisher<I> stream(BlockingStream.Loop<I> loop) {
        return subscriber ->
                new BlockingStream<>(scheduler, scheduler.workers(name + "-live", 1), loop).subscribe(subscriber);
    }

    public void close() {
        threads.close();
    }

    Executor threads() {
        return threads;
    }

    Duration timeout() {
        return timeout;
    }

    void pauseIfAsked(Throwable error) {
        askedPause.apply(error).ifPresent(delay -> {
            long until = scheduler.nanoTime() + delay.toNanos();
            pausedUntil.accumulateAndGet(until, (a, b) -> a - b > 0 ? a : b);
        });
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
