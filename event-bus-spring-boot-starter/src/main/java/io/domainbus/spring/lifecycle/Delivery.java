package io.domainbus.spring.lifecycle;

import io.domainbus.DomainEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The way from a transaction to the queued subscriptions. */
public interface Delivery {
    /** Takes events, which go on if and when this thread's transaction commits. */
    void publishAll(List<? extends DomainEvent> events);

    /** Lets events reach the handlers, also those that were published before. */
    void start();

    /** Stops taking stored events, and waits up to the grace for those that have started. */
    void stop(Duration grace);

    /** Completes when the committed events have reached the bus, and stored ones have settled there. */
    CompletionStage<Void> whenDrained();
}
