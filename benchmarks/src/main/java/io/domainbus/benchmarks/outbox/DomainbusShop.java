package io.domainbus.benchmarks.outbox;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.vertx.VertxEventBus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Domainbus with its default options. Nothing is delivered until {@link #startRelay}. */
final class DomainbusShop implements Shop {
    final JdbcStores stores;
    private final EventBus bus;
    private @Nullable OutboxRelay relay;

    DomainbusShop(Scratch database, List<EventHandler<LineAdded>> listeners) {
        stores = JdbcStores.builder(database.pool)
                .codec(JacksonEventCodec.of(LineAdded.class))
                .build();
        bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        for (int i = 0; i < listeners.size(); i++) {
            bus.subscribe(LineAdded.class, SubscriptionOptions.named("listener-" + i), listeners.get(i));
        }
    }

    DomainbusShop startRelay() {
        relay = stores.outbox().relayTo(bus);
        return this;
    }

    /** Returns once every subscription's progress is saved. */
    void drain() {
        requireNonNull(relay).whenDrained().toCompletableFuture().join();
    }

    void stopRelay() {
        if (relay != null) {
            relay.close();
        }
    }

    @Override
    public void place(int order, List<LineAdded> events) {
        stores.useTransaction(tx -> {
            Shop.saveOrder(tx.connection(), order);
            tx.publishAll(events);
        });
    }

    @Override
    public String outboxTable() {
        return "domainbus_outbox";
    }

    @Override
    public void close() {
        stopRelay();
        bus.close();
    }
}
