package io.domainbus.benchmarks.durablesoak.service;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.Tx;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.jdbc.core.JdbcTemplate;

/** Handlers that write each event to the journal. They fail now and then, and at times for longer than their retries last. */
final class Handlers {
    private static final int OUTAGE_MILLIS = 3_000;
    private static final long PROCESS = ProcessHandle.current().pid();

    private final JdbcStores stores;
    private final Random random;
    private final Executor asyncWork = Executors.newFixedThreadPool(2);
    private volatile boolean failing = true;

    Handlers(JdbcStores stores, Random random) {
        this.stores = stores;
        this.random = random;
    }

    void stopFailing() {
        failing = false;
    }

    void subscribe(EventBus bus, Subscriber subscriber) {
        String name = subscriber.name();
        SubscriptionOptions options = SubscriptionOptions.named(name).concurrency(2);
        switch (subscriber.kind()) {
            case PLAIN -> bus.subscribe(Posted.class, options, event -> new Call(name, List.of(event)).commit());
            case BATCH -> bus.subscribeBatch(Posted.class, options, events -> new Call(name, events).commit());
            case ASYNC ->
                bus.subscribeAsync(
                        Posted.class,
                        options,
                        event -> CompletableFuture.runAsync(new Call(name, List.of(event))::commit, asyncWork));
            case ONCE ->
                stores.subscribe(bus, Posted.class, options, (event, tx) -> new Call(name, List.of(event)).run(tx));
            case ONCE_BATCH ->
                stores.subscribeBatch(bus, Posted.class, options, (events, tx) -> new Call(name, events).run(tx));
        }
    }

    private final class Call {
        private final long started = System.currentTimeMillis();
        private final String subscriber;
        private final List<Posted> events;

        Call(String subscriber, List<Posted> events) {
            this.subscriber = subscriber;
            this.events = events;
        }

        void commit() {
            stores.useTransaction(this::run);
        }

        void run(Tx tx) throws SQLException {
            write(tx.connection());
            if (failing && (random.nextInt(50) == 0 || events.stream().anyMatch(this::meetsOutage))) {
                throw new IllegalStateException("Failed on purpose");
            }
        }

        private void write(Connection connection) throws SQLException {
            JdbcTemplate sql = Books.on(connection);
            for (Posted event : events) {
                sql.update(
                        "INSERT INTO journal (subscriber, account, version, prior_release, written, started, process)"
                                + " VALUES (?, ?, ?, ?, ?, ?, ?)",
                        subscriber,
                        event.aggregateId(),
                        event.aggregateVersion(),
                        event.priorRelease(),
                        event.metadata().occurredAt().toEpochMilli(),
                        started,
                        PROCESS);
            }
        }

        /** An outage is one process's own, so that another may succeed where this one gives up. */
        private boolean meetsOutage(Posted event) {
            int period = Objects.hash(PROCESS, subscriber, event.aggregateId(), started / OUTAGE_MILLIS);
            return new SplittableRandom(period).nextInt(80) == 0;
        }
    }
}
