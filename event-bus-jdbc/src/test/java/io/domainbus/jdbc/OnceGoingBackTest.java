package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.HandlerInterceptor;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jdbc.tx.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The database loses the effect of an aggregate's first event just as the second is about to take effect. */
class OnceGoingBackTest extends DatabaseTest {
    private static final SubscriptionOptions SHIPPING =
            named("shipping").retry(RetryPolicy.none()).maxBatch(2);

    private final CompletableFuture<Void> atSecond = new CompletableFuture<>();
    private final CompletableFuture<Void> goneBack = new CompletableFuture<>();
    private final CompletableFuture<Void> secondEnded = new CompletableFuture<>();
    private JdbcStores stores;
    private EventBus bus;

    @BeforeEach
    void start() {
        database.execute(TestDatabase.expand("CREATE TABLE shipped (place {id}, version BIGINT)"));
        stores = JdbcStores.builder(new DelegatingDataSource(database.pool) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        if (atSecond.isDone()
                                && Thread.currentThread().getName().contains("outbox")) {
                            secondEnded.join(); // so that the relay does not notice first
                        }
                        return super.getConnection();
                    }
                })
                .codec(TestDatabase.CODEC)
                .leaseLength(NEVER)
                .build();
        bus = JdkEventBus.builder()
                .deadLetters(stores.deadLetters())
                .interceptor(this::holdSecond)
                .build();
        closeLater(() -> Await.done(bus.closeAsync(Duration.ZERO)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @OnlyOnPostgres
    void anEventOfTheLogWaitsForTheFirstToBeRepeated(boolean inBatches) {
        if (inBatches) {
            stores.subscribeBatch(bus, Paid.class, SHIPPING, (events, tx) -> ship(events, tx));
        } else {
            subscribe();
        }
        OutboxRelay relay = relay(stores, bus);
        commit(paid("a", 1));
        Await.done(relay.whenDrained());
        commit(paid("a", 2), paid("a", 3));

        goBack("""
                BEGIN;
                LOCK TABLE domainbus_head;
                CREATE TABLE copy (LIKE domainbus_head INCLUDING ALL);
                INSERT INTO copy SELECT * FROM domainbus_head;
                DROP TABLE domainbus_head;
                ALTER TABLE copy RENAME TO domainbus_head;
                UPDATE domainbus_subscriptions SET position = 0, unfinished = '';
                COMMIT""");

        Await.done(relay.whenDrained());
        assertThat(shipped()).containsExactly("1", "2", "3");
        assertThat(stores.deadLetters().size()).isZero();
    }

    @Test
    void aLetterWaitsForTheFirstToBeRedrivenAgain() {
        List<DeadLetter> letters = List.of(letter(paid("a", 1)), letter(paid("a", 2)));
        letters.forEach(stores.deadLetters()::add);
        Subscription shipping = subscribe();
        CompletionStage<Void> undone = shipping.redrive("a");

        Await.done(atSecond);
        goBack("DELETE FROM domainbus_dead_letters");
        Await.done(undone.exceptionally(refused -> null));
        letters.forEach(stores.deadLetters()::add);
        Await.done(shipping.redrive("a"));

        assertThat(shipped()).containsExactly("1", "2");
    }

    private CompletionStage<?> holdSecond(HandlerInterceptor.Invocation call) throws Exception {
        if (call.event().aggregateVersion() != 2) {
            return call.proceed();
        }
        atSecond.complete(null);
        try {
            goneBack.get();
            return call.proceed();
        } finally {
            secondEnded.complete(null);
        }
    }

    private void goBack(String statements) {
        Await.done(atSecond);
        database.execute("DELETE FROM shipped");
        database.execute("DELETE FROM domainbus_processed");
        database.execute(statements);
        goneBack.complete(null);
    }

    private Subscription subscribe() {
        return stores.subscribe(bus, Paid.class, SHIPPING, (event, tx) -> ship(List.of(event), tx));
    }

    private static void ship(List<Paid> events, Tx tx) throws SQLException {
        for (Paid event : events) {
            new Sql(tx.connection(), UnaryOperator.identity())
                    .update("INSERT INTO shipped (version) VALUES (?)", event.aggregateVersion());
        }
    }

    private List<String> shipped() {
        return database.column("SELECT version FROM shipped ORDER BY place");
    }

    private static DeadLetter letter(Paid event) {
        return new DeadLetter("shipping", event, Optional.empty(), Instant.now(), 0, 0, true, Map.of());
    }
}
