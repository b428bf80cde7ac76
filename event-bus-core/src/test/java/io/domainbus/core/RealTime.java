package io.domainbus.core;

import io.domainbus.EventBus;
import io.domainbus.contract.BusFixture;
import io.domainbus.contract.BusSettings;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Buses as an application makes them: real threads, real time. */
public final class RealTime implements BusFixture {
    private final Supplier<BusBuilder<?>> builders;

    public RealTime() {
        this(JdkEventBus::builder);
    }

    public RealTime(Supplier<BusBuilder<?>> builders) {
        this.builders = builders;
    }

    static BusBuilder<?> with(BusSettings settings, BusBuilder<?> bus) {
        settings.applyTo(
                bus::buffer,
                bus::retry,
                bus::deadLetters,
                bus::publishTimeout,
                bus::propagator,
                bus::headers,
                bus::interceptor);
        return bus;
    }

    @Override
    public EventBus create(BusSettings settings) {
        return with(settings, builders.get()).build();
    }

    @Override
    public void pass(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    @Override
    public boolean hasThreads() {
        return true;
    }
}
