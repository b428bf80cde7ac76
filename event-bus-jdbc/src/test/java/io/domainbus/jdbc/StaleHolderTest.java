package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.jdbc.log.Fence;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.log.SubscriptionTable;
import io.domainbus.jdbc.tx.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** An instance is replaced between its decision to write a letter and the write, as when it freezes there. */
@OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2}) // on SQLite a frozen writer keeps all others out
class StaleHolderTest extends InstancesTest {
    private final CompletableFuture<Void> thawed = new CompletableFuture<>();
    private final CompletableFuture<Void> writing = new CompletableFuture<>();
    private volatile boolean freezesAtLetter = true;
    private FaultyDataSource source;

    @Test
    void storesNoLetterOfAnEventThatItsSuccessorHasHandled() {
        Subscription stale = failingHolder();
        List<DomainEvent> events = List.of(paid("a", 1), paid("a", 2));
        commit(events);
        Await.done(writing);

        new Instance().with("mail", mail).start();
        assertThat(mail.await(2)).isEqualTo(events);
        thaw(stale);

        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void parksNoEventThatItsSuccessorHasHandled() {
        freezesAtLetter = false;
        Subscription stale = failingHolder();
        commit(paid("a", 1));
        Await.until("the first is a letter", () -> stores().deadLetters().size() == 1);
        freezesAtLetter = true;
        commit(paid("a", 2));
        Await.done(writing);

        DomainEvent third = paid("a", 3);
        EventHandler<DomainEvent> failsAtThird = event -> {
            mail.handle(event);
            if (event.equals(third)) {
                throw new IllegalStateException("down");
            }
        };
        Instance successor = new Instance()
                .with(DomainEvent.class, named("mail").retry(RetryPolicy.none()), failsAtThird)
                .start()
                .drain();
        Await.done(successor.bus.subscription("mail").orElseThrow().redrive("a"));
        commit(third);
        successor.drain();
        thaw(stale);

        assertThat(stores().deadLetters().list("mail", 10))
                .extracting(DeadLetter::event)
                .containsExactly(third);
    }

    /** As behind Kafka, the queue cannot check the source's tenure. */
    @Test
    void storesNoLetterInOtherStoresOnceItsLeaseHasLapsed() {
        source = new FaultyDataSource(database.pool);
        EventBus bus = bus(stores());
        Subscription stale = bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            source.freeze();
            writing.complete(null);
            thawed.get();
            throw new IllegalStateException("down");
        });
        relay(shortLived(), bus);
        closeLater(source);
        commit(paid("a", 1));
        Await.done(writing);

        new Instance().with("mail", mail).start();
        mail.await(1);
        thawed.complete(null);
        Await.until("it has let go", () -> stale.stats().pending() == 0);

        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB})
    void aTakeoverWaitsForAWriteThatHasPassedTheFence() {
        Database tables = stores().database();
        SubscriptionTable table = new SubscriptionTable(tables);
        Log log = new Log(tables, TestDatabase.CODEC);
        Log.Anchor anchor = log.anchorAt(log.head());
        table.create("mail", 0);
        SubscriptionRow row = table.find("mail").orElseThrow();
        Fence fence = table.fence(row.key(), row.tenure(), () -> anchor);

        var takeover = tables.atomically(sql -> {
            fence.require(sql);
            var started = CompletableFuture.supplyAsync(() -> table.acquire(row, "successor", false));
            Await.until("it waits or has ended", () -> database.hasWaiter() || started.isDone());
            assertThat(started).isNotDone();
            return started;
        });

        assertThat(Await.done(takeover)).isPresent();
    }

    private Subscription failingHolder() {
        source = new FaultyDataSource(new DelegatingDataSource(database.pool) {
            @Override
            public Connection getConnection() throws SQLException {
                return Stand.in(Connection.class, super.getConnection(), (method, call) -> {
                    if (method.equals("prepareStatement") && isLetter(call.arguments()[0].toString())) {
                        source.freeze();
                        writing.complete(null);
                        thawed.join();
                    }
                    return call.proceed();
                });
            }
        });
        JdbcStores stores = shortLived();
        EventBus bus = bus(stores);
        Subscription subscription = bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            throw new IllegalStateException("down");
        });
        relay(stores, bus);
        closeLater(source);
        closeLater(() -> thawed.complete(null));
        return subscription;
    }

    private JdbcStores shortLived() {
        return JdbcStores.builder(source)
                .codec(TestDatabase.CODEC)
                .leaseLength(SHORT_LEASE)
                .build();
    }

    private boolean isLetter(String statement) {
        return freezesAtLetter && statement.matches("(?s)INSERT INTO \\S*dead_letters.*");
    }

    private void thaw(Subscription stale) {
        freezesAtLetter = false;
        thawed.complete(null);
        source.mend();
        Await.until("it has let go", () -> stale.stats().pending() == 0);
    }
}
