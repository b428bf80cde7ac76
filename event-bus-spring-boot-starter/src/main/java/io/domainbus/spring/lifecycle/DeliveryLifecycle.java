package io.domainbus.spring.lifecycle;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.context.SmartLifecycle;

/** Starts delivery after everything else, and stops it first, so that other instances take over while this one winds down. */
public final class DeliveryLifecycle implements SmartLifecycle {
    private final Delivery delivery;
    private final Duration grace;
    private volatile boolean running;
    private volatile Duration graceLeft;

    public DeliveryLifecycle(Delivery delivery, Duration grace) {
        this.delivery = delivery;
        this.grace = grace;
        graceLeft = grace;
    }

    @Override
    public void start() {
        delivery.start();
        running = true;
    }

    @Override
    public void stop() {
        long start = System.nanoTime();
        running = false;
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
}
