package io.domainbus.sync;

import io.domainbus.BusScheduler;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Leaves to a subclass what it does with timers and pools. */
abstract class ForwardingScheduler implements BusScheduler {
    final BusScheduler real;

    ForwardingScheduler(BusScheduler real) {
        this.real = real;
    }

    @Override
    public long nanoTime() {
        return real.nanoTime();
    }

    @Override
    public Clock clock() {
        return real.clock();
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
        return real.await(future, limit);
    }
}
