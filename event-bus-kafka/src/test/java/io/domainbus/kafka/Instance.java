package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;

import io.domainbus.EventBus;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.jdbc.Tx;
import io.domainbus.vertx.VertxEventBus;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;

/** One instance of a service: it relays the outbox to Kafka, and writes down what it gets from there. */
final class Instance implements AutoCloseable {
    final KafkaFeed feed;

    private final Database database;
    private final EventBus bus;
    private final KafkaEvents kafka;
    private final OutboxRelay relay;

    /** An instance that {@code hangs} never settles the deliveries that it writes down, so they come again after its death. */
    Instance(String name, Path folder, String servers, String topic, String group, boolean hangs) {
        database = new Database(folder);
        JdbcStores stores = database.stores(Step.CODEC);
        bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        stores.subscribe(bus, Step.class, named("once").concurrency(2), (event, tx) -> note(tx, "effect", name, event));
        bus.subscribe(Step.class, named("each").concurrency(2), event -> {
            stores.useTransaction(tx -> note(tx, "delivery", name, event));
            if (hangs) {
                new CompletableFuture<Void>().join();
            }
        });
        kafka = KafkaEvents.builder()
                .bootstrapServers(servers)
                .topic(topic)
                .codec(Step.CODEC)
                .consumerProperty("heartbeat.interval.ms", 200)
                .consumerProperty("session.timeout.ms", 4000)
                .producerProperty("request.timeout.ms", 3000)
                .producerProperty("delivery.timeout.ms", 3000)
                .build();
        relay = stores.outbox().relayTo(kafka.publisher());
        feed = kafka.feed(group, bus);
    }

    /** Runs an instance until it is killed, or the test's JVM has gone. */
    public static void main(String[] arguments) throws Exception {
        new Instance("victim", Path.of(arguments[0]), arguments[1], arguments[2], arguments[3], true);
        System.in.readAllBytes();
        Runtime.getRuntime().halt(1);
    }

    @Override
    public void close() {
        relay.close();
        kafka.close();
        bus.close();
        database.close();
    }

    private static void note(Tx tx, String kind, String instance, Step event) throws SQLException {
        try (PreparedStatement insert = tx.connection().prepareStatement("INSERT INTO journal VALUES (?, ?, ?, ?)")) {
            insert.setString(1, kind);
            insert.setString(2, instance);
            insert.setString(3, event.aggregateId());
            insert.setLong(4, event.aggregateVersion());
            insert.executeUpdate();
        }
    }
}
