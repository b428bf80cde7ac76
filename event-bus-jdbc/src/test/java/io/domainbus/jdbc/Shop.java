package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * An application under load, which notes in its tables what was committed and what took effect. Writers race for a few
 * aggregates and roll back now and then; a handler fails now and then, and publishes a follow-up for a second one.
 */
final class Shop implements AutoCloseable {
    private static final int AGGREGATES = 12;
    private static final int WRITERS = 3;

    final JdbcStores stores;
    final OutboxRelay relay;
    private final EventBus bus;
    private final Subscription shipping;
    private volatile boolean failing;

    Shop(DataSource source) {
        stores = JdbcStores.builder(source)
                .codec(TestDatabase.CODEC)
                .leaseLength(Duration.ofMillis(1_500))
                .build();
        bus = VertxEventBus.builder()
                .deadLetters(stores.deadLetters())
                .retry(RetryPolicy.none())
                .build();
        shipping = stores.subscribe(bus, Paid.class, named("shipping").concurrency(4), (event, tx) -> {
            note(tx, "shipped", event);
            tx.publish(new Shipped(EventMetadata.of(event.aggregateId(), event.aggregateVersion())
                    .causedBy(event)));
            if (failing && ThreadLocalRandom.current().nextInt(50) == 0) {
                throw new IOException("The carrier is away");
            }
        });
        stores.subscribe(bus, Shipped.class, named("mail").concurrency(2), (event, tx) -> note(tx, "mailed", event));
        relay = stores.outbox().relayTo(bus);
    }

    /** Arguments: the database's URL and a seed. */
    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        Shop shop = new Shop(TestDatabase.pool(arguments[0]));
        shop.failing = true;
        System.out.println("started");
        Await.until("this instance is active", () -> shop.relay.stats().active());
        for (int writer = 0; writer < WRITERS; writer++) {
            Random random = new Random(Long.parseLong(arguments[1]) + writer);
            new Thread(() -> Stream.generate(() -> random).forEach(shop::pay)).start();
        }
        Await.until("events are flowing", () -> shop.relay.stats().relayed() > 0);
        System.out.println("busy");
        Stream.generate(shop.shipping::redriveAll)
                .forEach(redrive -> Await.done(redrive.exceptionally(failure -> null)));
    }

    static void createTables(TestDatabase database) {
        database.execute("CREATE TABLE accounts (id VARCHAR(50) PRIMARY KEY, version BIGINT)");
        IntStream.range(0, AGGREGATES)
                .forEach(i -> database.execute("INSERT INTO accounts VALUES ('order-" + i + "', 0)"));
        for (String table : List.of("paid", "shipped", "mailed")) {
            database.execute(
                    TestDatabase.expand("CREATE TABLE " + table + " (place {id}, aggregate_id TEXT, fact TEXT)"));
        }
    }

    /** Commits a payment, or rolls one back after publishing it. */
    void pay(Random random) {
        String aggregate = "order-" + random.nextInt(AGGREGATES);
        try {
            stores.useTransaction(tx -> {
                sql(tx).update("UPDATE accounts SET version = version + 1 WHERE id = ?", aggregate);
                long version = sql(tx).number("SELECT version FROM accounts WHERE id = ?", aggregate);
                Paid paid = new Paid(EventMetadata.of(aggregate, version), 100);
                tx.publish(paid);
                note(tx, "paid", paid);
                if (random.nextInt(10) == 0) {
                    throw new CancellationException();
                }
            });
        } catch (CancellationException rolledBack) {
            // Its event must never take effect.
        }
    }

    /** Works off the outbox and the dead letters, and checks that each payment took effect once and in order. */
    void drainAndVerify(TestDatabase database) {
        long paid = database.count("paid");
        while (stores.outbox().size() > 0
                || stores.deadLetters().size() > 0
                || stores.outbox().size() > 0) {
            long relayed = relay.stats().relayed();
            Await.until(
                    "the outbox shrinks",
                    () -> relay.stats().relayed() > relayed || stores.outbox().size() == 0);
            bus.subscriptions().forEach(subscription -> Await.done(subscription.redriveAll()));
        }
        assertThat(paid).isPositive();
        assertThat(facts(database, "shipped")).isEqualTo(facts(database, "paid"));
        assertThat(facts(database, "mailed")).isEqualTo(facts(database, "paid"));
    }

    @Override
    public void close() {
        relay.close();
        bus.close();
    }

    /** A payment's correlation id is its event id, which its follow-up inherits. */
    private static void note(Tx tx, String table, DomainEvent event) throws SQLException {
        String fact = "%s v%d %s"
                .formatted(
                        event.aggregateId(),
                        event.aggregateVersion(),
                        event.metadata().correlationId());
        sql(tx).update("INSERT INTO " + table + " (aggregate_id, fact) VALUES (?, ?)", event.aggregateId(), fact);
    }

    private static List<String> facts(TestDatabase database, String table) {
        return database.column("SELECT fact FROM " + table + " ORDER BY aggregate_id, place");
    }

    private static Sql sql(Tx tx) {
        return new Sql(tx.connection(), UnaryOperator.identity());
    }
}
