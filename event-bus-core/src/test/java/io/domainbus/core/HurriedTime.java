package io.domainbus.core;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import io.domainbus.core.support.JdkScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Real threads and timers with time running 500 times as fast, so that back-offs of minutes fit into a test. */
final class HurriedTime implements BusScheduler, AutoCloseable {
    private static final int SPEED = 500;

    private final JdkScheduler real = new JdkScheduler(false);
    private final long origin = real.nanoTime();

    @Override
    public Clock clock() {
        InstantSource time = () -> Instant.EPOCH.plusNanos(nanoTime());
        return time.withZone(ZoneOffset.UTC);
    }

    @Override
    public long nanoTime() {
        return (real.nanoTime() - origin) * SPEED;
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        return real.schedule(delay.dividedBy(SPEED), task);
    }

    @Override
    public Workers workers(String name, int threads) {
        return real.workers(name, threads);
    }

    @Override
    public Executor loop() {
        return real.loop();
    }

    @Override
    public boolean mayBlock() {
        return real.mayBlock();
    }

    @Override
    public boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException {
        return real.await(future, limit.dividedBy(SPEED));
    }

    @Override
    public void close() {
        real.close();
    }
}
