package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.vertx.VertxEventBus;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/kafka.md, and the same handler from memory and from the outbox. */
class KafkaDocsTest extends BrokerTest {
    @EventName("todo.completed")
    record TodoCompleted(EventMetadata metadata, String title) implements DomainEvent {}

    private final EventCodec codec = JacksonEventCodec.of(TodoCompleted.class);
    private final TodoCompleted event = new TodoCompleted(EventMetadata.of("todo-1", 2), "Buy milk");
    private final Mailer mailer = new Mailer();

    @Test
    void inMemory() {
        EventBus bus = VertxEventBus.create();
        bus.subscribe(TodoCompleted.class, named("mail"), mailer::send);

        bus.publish(event);

        bus.close();
        assertThat(mailer.sent).containsExactly(event);
    }

    @Test
    void throughTheOutbox() {
        DataSource dataSource = closing(new Database(folder)).pool;

        EventCodec codec = JacksonEventCodec.of(TodoCompleted.class);
        JdbcStores stores = JdbcStores.builder(dataSource).codec(codec).build();
        EventBus bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        bus.subscribe(TodoCompleted.class, named("mail"), mailer::send);
        OutboxRelay relay = stores.outbox().relayTo(bus);

        stores.useTransaction(tx -> {
            // Save the todo on tx.connection(), then:
            tx.publish(event);
        });

        closing(bus);
        closing(relay);
        eventually(() -> assertThat(mailer.sent).containsExactly(event));
    }

    @Test
    void throughKafka() throws Exception {
        String servers = broker.servers();
        broker.createTopic("todo-events", 2, Map.of());
        JdbcStores stores = closing(new Database(folder)).stores(codec);
        EventBus bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        bus.subscribe(TodoCompleted.class, named("mail"), mailer::send);

        KafkaEvents kafka = KafkaEvents.builder()
                .bootstrapServers(servers)
                .topic("todo-events")
                .codec(codec)
                .build();
        OutboxRelay relay = stores.outbox().relayTo(kafka.publisher());
        KafkaFeed feed = kafka.feed("todo-service", bus);

        stores.useTransaction(tx -> tx.publish(event));
        eventually(() -> assertThat(feed.stats().settled()).isOne());

        relay.close();
        kafka.close();
        bus.close();

        assertThat(mailer.sent).containsExactly(event);
    }

    @Test
    void toKafkaAndToTheBus() throws Exception {
        createTopic(1);
        JdbcStores stores = closing(new Database(folder)).stores(codec);
        EventBus bus = closing(
                VertxEventBus.builder().deadLetters(stores.deadLetters()).build());
        bus.subscribe(TodoCompleted.class, named("mail"), mailer::send);
        KafkaEvents kafka = closing(builder().codec(codec).build());

        OutboxRelay local = stores.outbox().relayTo(bus);
        OutboxRelay outward = stores.outbox().relayTo("kafka", kafka.publisher());

        closing(local);
        closing(outward);
        stores.useTransaction(tx -> tx.publish(event));
        eventually(() -> assertThat(mailer.sent).containsExactly(event));
        eventually(() -> assertThat(records()).hasSize(1));
    }

    private static final class Mailer {
        final Queue<TodoCompleted> sent = new ConcurrentLinkedQueue<>();

        void send(TodoCompleted event) {
            sent.add(event);
        }
    }
}
