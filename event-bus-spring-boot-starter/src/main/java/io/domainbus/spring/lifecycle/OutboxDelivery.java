package io.domainbus.spring.lifecycle;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventPublisher;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.Outbox;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.spring.publish.OutboxPublisher;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Stores events in the outbox, and has a relay from each start to the next stop. */
public final class OutboxDelivery implements Delivery {
    private final Outbox outbox;
    private final EventBus bus;
    private final EventPublisher publisher;
    private volatile @Nullable OutboxRelay relay;

    public OutboxDelivery(JdbcStores stores, EventBus bus) {
        this.bus = bus;
        outbox = stores.outbox();
        publisher = new OutboxPublisher(stores);
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        publisher.publishAll(events);
    }

    @Override
    public void start() {
        relay = outbox.relayToQueued(bus);
    }

    @Override
    public void stop(Duration grace) {
        running().closeAsync(grace).toCompletableFuture().join();
        relay = null;
    }

    @Override
    public CompletionStage<Void> whenDrained() {
        return running().whenDrained();
    }

    private OutboxRelay running() {
        OutboxRelay current = relay;
        if (current == null) {
            throw new IllegalStateException(
                    "The outbox is not being relayed, since the application context is not running");
        }
        return current;
    }
}
