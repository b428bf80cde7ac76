package io.domainbus.core;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.EventBus;
import io.domainbus.Registration;
import io.domainbus.contract.BusFixture;
import io.domainbus.contract.BusSettings;
import io.domainbus.core.support.JdkScheduler;
import io.domainbus.core.support.RealTimeScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Real threads under a clock that only {@link #pass} moves. Each task on its way is a party of {@code work}, so the
 * clock can wait for the bus to come to rest before each step. A handler that blocked would keep it waiting.
 */
public final class SteppedTime implements BusFixture, BusScheduler {
    private record Timer(long due, long number, Runnable task) {}

    private final Supplier<BusBuilder<?>> builders;
    private final RealTimeScheduler threads;
    private final Executor timerLoop;
    private final NavigableSet<Timer> timers =
            new ConcurrentSkipListSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::number));
    private final AtomicLong timerNumbers = new AtomicLong();
    private final Phaser work = new Phaser(1);
    private final Instant start = Instant.now();
    private volatile long now;

    public SteppedTime() {
        this(JdkEventBus::builder, new JdkScheduler(false));
    }

    public SteppedTime(Supplier<BusBuilder<?>> builders, RealTimeScheduler threads) {
        this.builders = builders;
        this.threads = threads;
        timerLoop = loop();
    }

    @Override
    public EventBus create(BusSettings settings) {
        return RealTime.with(settings, builders.get()).scheduler(this).build();
    }

    @Override
    public void pass(Duration time) {
        long end = now + time.toNanos();
        for (work.arriveAndAwaitAdvance();
                !timers.isEmpty() && timers.first().due <= end;
                work.arriveAndAwaitAdvance()) {
            Timer next = timers.pollFirst();
            now = next.due;
            timerLoop.execute(next.task);
        }
        now = end;
    }

    public boolean hasTimers() {
        return !timers.isEmpty();
    }

    @Override
    public boolean hasThreads() {
        return false;
    }

    @Override
    public void close() {
        threads.close();
    }

    @Override
    public Clock clock() {
        InstantSource time = () -> start.plusNanos(now);
        return time.withZone(ZoneOffset.UTC);
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        Timer timer = new Timer(now + delay.toNanos(), timerNumbers.incrementAndGet(), task);
        timers.add(timer);
        return () -> timers.remove(timer);
    }

    /** The pool ends with the fixture, since a task that it dropped would be waited for in vain. */
    @Override
    public Workers workers(String name, int count) {
        Executor pool = tracked(threads.workers(name, count));
        return new Workers() {
            @Override
            public void execute(Runnable task) {
                pool.execute(task);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Executor loop() {
        return tracked(threads.loop());
    }

    @Override
    public boolean mayBlock() {
        return threads.mayBlock();
    }

    @Override
    public boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException {
        return threads.await(future, limit);
    }

    private Executor tracked(Executor executor) {
        return task -> {
            work.register();
            executor.execute(() -> {
                try {
                    task.run();
                } finally {
                    work.arriveAndDeregister();
                }
            });
        };
    }
}
