package io.domainbus.jdbc;

import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.core.JdkEventBus;
import java.time.Duration;

/** Stores with a bus and a relay, which retries nothing. Closing it waits for no handler. */
record Node(JdbcStores stores, EventBus bus, OutboxRelay relay) implements AutoCloseable {
    static Node of(JdbcStores.Builder settings) {
        return of(settings, JdkEventBus.builder());
    }

    static Node of(JdbcStores.Builder settings, JdkEventBus.Builder engine) {
        JdbcStores stores = settings.pollInterval(Duration.ofMillis(20)).build();
        EventBus bus = engine.deadLetters(stores.deadLetters())
                .retry(RetryPolicy.none())
                .build();
        return new Node(stores, bus, stores.outbox().relayTo(bus));
    }

    @Override
    public void close() {
        Await.done(bus.closeAsync(Duration.ZERO));
        Await.done(relay.closeAsync(Duration.ZERO));
    }
}
