package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventSink;
import io.domainbus.vertx.VertxEventBus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty database, and closes what the test opened. */
abstract class DatabaseTest {
    /** So long that only a wake-up can deliver an event. */
    static final Duration NEVER = Duration.ofHours(1);

    final Dialect dialect = TestDatabase.DIALECT;

    @TempDir
    Path folder;

    TestDatabase database;
    private JdbcStores stores;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void openDatabase() {
        database = closeLater(new TestDatabase(folder));
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Returns stores whose relays do not poll. */
    synchronized JdbcStores stores() {
        if (stores == null) {
            stores = database.stores().pollInterval(NEVER).build();
        }
        return stores;
    }

    EventBus bus(JdbcStores stores) {
        EventBus bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        closeLater(() -> Await.done(bus.closeAsync(Duration.ZERO)));
        return bus;
    }

    OutboxRelay relay(JdbcStores stores, EventSink sink) {
        OutboxRelay relay = stores.outbox().relayTo(sink);
        closeLater(() -> Await.done(relay.closeAsync(Duration.ZERO)));
        return relay;
    }

    void commit(DomainEvent... events) {
        commit(List.of(events));
    }

    void commit(List<? extends DomainEvent> events) {
        stores().useTransaction(tx -> tx.publishAll(events));
    }

    void awaitEmptyOutbox() {
        Await.until("the outbox is empty", () -> stores().outbox().size() == 0);
    }
}
