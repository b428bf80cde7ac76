package io.domainbus.benchmarks.projection;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.jdbc.Tx;
import io.domainbus.vertx.VertxEventBus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A handler that takes effect once, with default options but for its concurrency. */
final class DomainbusProjector implements Projector {
    private static final SubscriptionOptions OPTIONS =
            SubscriptionOptions.named("balances").concurrency(WORKERS);

    private final JdbcStores stores;
    private final EventBus bus;
    private @Nullable OutboxRelay relay;

    private DomainbusProjector(Scratch database) {
        stores = JdbcStores.builder(database.pool)
                .codec(JacksonEventCodec.of(Credited.class))
                .build();
        bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
    }

    static Projector oneByOne(Scratch database, Balances balances) {
        DomainbusProjector projector = new DomainbusProjector(database);
        projector.stores.subscribe(
                projector.bus, Credited.class, OPTIONS, (event, tx) -> balances.apply(tx.connection(), event));
        return projector;
    }

    static Projector inBatches(Scratch database, Balances balances) {
        return batched(database, (events, tx) -> {
            for (Credited event : events) {
                balances.apply(tx.connection(), event);
            }
        });
    }

    static Projector inJdbcBatches(Scratch database, Balances balances) {
        return batched(database, (events, tx) -> balances.applyTogether(tx.connection(), events));
    }

    private static Projector batched(Scratch database, Tx.BatchHandler<Credited> handler) {
        DomainbusProjector projector = new DomainbusProjector(database);
        projector.stores.subscribeBatch(projector.bus, Credited.class, OPTIONS, handler);
        return projector;
    }

    @Override
    public void store(List<Credited> events) {
        stores.useTransaction(tx -> tx.publishAll(events));
    }

    @Override
    public void start() {
        relay = stores.outbox().relayTo(bus);
    }

    @Override
    public void stop() {
        requireNonNull(relay).close();
    }

    @Override
    public void close() {
        bus.close();
    }
}
