package io.domainbus.vertx;

import io.domainbus.EventBus;
import io.domainbus.contract.BusFixture;
import io.domainbus.contract.BusSettings;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Buses as an application makes them: real threads, real time. */
final class VertxFixture implements BusFixture {
    static VertxEventBus.Builder builder(BusSettings settings) {
        VertxEventBus.Builder bus = VertxEventBus.builder();
        settings.applyTo(bus::buffer, bus::retry, bus::deadLetters, bus::publishTimeout, bus::propagator);
        return bus;
    }

    @Override
    public EventBus create(BusSettings settings) {
        return builder(settings).build();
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
