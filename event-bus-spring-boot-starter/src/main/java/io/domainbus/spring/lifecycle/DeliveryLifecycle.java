package io.domainbus.spring.lifecycle;

import io.domainbus.EventBus;
import io.domainbus.Registration;
import io.domainbus.spi.Operable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.context.SmartLifecycle;

/**
 * Starts delivery after everything else, and stops it first, so that other instances take over while this one winds down. Dead
 * letters are redriven only in between.
 */
public final class DeliveryLifecycle implements SmartLifecycle {
    private final Delivery delivery;
    private final Duration grace;
    private final EventBus bus;
    private volatile Registration redrivesPaused;
    private volatile boolean running;
    private volatile Duration graceLeft;

    public DeliveryLifecycle(Delivery delivery, EventBus bus, Duration grace) {
        this.delivery = delivery;
        this.bus = bus;
        this.grace = grace;
        graceLeft = grace;
        redrivesPaused = pauseRedrives();
    }

    @Override
    public void start() {
        delivery.start();
        redrivesPaused.close();
        running = true;
    }

    @Override
    public void stop() {
        long start = System.nanoTime();
        running = false;
        redrivesPaused = pauseRedrives();
        delivery.stop(grace);
        graceLeft = Collections.max(List.of(Duration.ZERO, grace.minusNanos(System.nanoTime() - start)));
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Returns what the last stop has left of the grace, for the bus to drain in. */
    public Duration graceLeft() {
        return graceLeft;
    }

    private Registration pauseRedrives() {
        return bus instanceof Operable operable ? operable.pauseRedrives() : () -> {};
    }
}
