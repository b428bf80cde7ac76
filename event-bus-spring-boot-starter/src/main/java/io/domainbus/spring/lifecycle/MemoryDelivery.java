package io.domainbus.spring.lifecycle;

import io.domainbus.DomainEvent;
import io.domainbus.spi.TwoStepPublisher;
import io.domainbus.spring.publish.AfterCommit;
import io.domainbus.spring.publish.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Hands events to the bus after the commit. They have nowhere else to wait, so it goes on for as long as the bus does. */
public final class MemoryDelivery implements Delivery {
    private final TwoStepPublisher bus;
    private final Gate started = new Gate();

    public MemoryDelivery(TwoStepPublisher bus) {
        this.bus = bus;
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        AfterCommit.run(() -> started.pass(() -> bus.publishQueued(events)));
    }

    @Override
    public void start() {
        started.open();
    }

    @Override
    public void stop(Duration grace) {}

    @Override
    public CompletionStage<Void> whenDrained() {
        return CompletableFuture.completedStage(null);
    }
}
