package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;

import io.domainbus.EventBus;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.jdbc.Tx;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One instance of a service: it relays the outbox to Kafka, and writes down what it gets from there. */
final class Instance implements AutoCloseable {
    enum Role {
        /** It relays, and has the subscriptions "each", which notes every delivery, and "once", which takes effect once. */
        WHOLE,
        /** As whole, but it never settles the deliveries that it notes, so they come again after its death. */
        HANGING,
        /** As whole, with a fixed place in its groups, which its successor takes without waiting for a session to end. */
        SOLE,
        /** It has only the subscription "each". */
        READER
    }

    final KafkaFeed feed;
    final EventBus bus;

    private final Database database;
    private final KafkaEvents kafka;
    private final @Nullable OutboxRelay relay;

    Instance(String name, Role role, Path folder, String servers, String topic, String group) {
        database = new Database(folder);
        JdbcStores stores = database.stores(Step.CODEC);
        bus = JdkEventBus.builder()
                .deadLetters(stores.deadLetters())
                .unwellAfter(Duration.ofSeconds(5))
                .build();
        bus.subscribe(Step.class, named("each").concurrency(2), event -> {
            stores.useTransaction(tx -> note(tx, "delivery", name, event));
            if (role == Role.HANGING) {
                new CompletableFuture<Void>().join();
            }
        });
        KafkaEvents.Builder settings = KafkaEvents.builder()
                .bootstrapServers(servers)
                .topic(topic)
                .codec(Step.CODEC)
                .consumerProperty("heartbeat.interval.ms", 200)
                .consumerProperty("session.timeout.ms", 4000)
                .producerProperty("request.timeout.ms", 3000)
                .producerProperty("delivery.timeout.ms", 3000);
        if (role != Role.HANGING) {
            settings.handoverGrace(Duration.ofMinutes(1)); // or a slow handler writes after the next owner's
        }
        if (role == Role.SOLE) {
            settings.consumerProperty("group.instance.id", "sole");
        }
        kafka = settings.build();
        if (role == Role.READER) {
            relay = null;
        } else {
            stores.subscribe(
                    bus, Step.class, named("once").concurrency(2), (event, tx) -> note(tx, "effect", name, event));
            relay = stores.outbox().relayTo(kafka.publisher());
        }
        feed = kafka.feed(group, bus);
    }

    /** Runs an instance until it is killed or its input ends, as that does when the test's JVM has gone. */
    public static void main(String[] arguments) throws Exception {
        Instance instance = new Instance(
                arguments[0],
                Role.valueOf(arguments[1]),
                Path.of(arguments[2]),
                arguments[3],
                arguments[4],
                arguments[5]);
        System.in.readAllBytes();
        instance.kafka.close();
        Runtime.getRuntime().halt(0);
    }

    @Override
    public void close() {
        if (relay != null) {
            relay.close();
        }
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
