package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/durability.md and docs/deploying.md. */
class DurabilityDocsTest extends DatabaseTest {
    sealed interface TodoEvent extends DomainEvent {}

    @EventName("todo.created")
    record TodoCreated(EventMetadata metadata, String title) implements TodoEvent {}

    @EventName("todo.indexed")
    record TodoIndexed(EventMetadata metadata) implements TodoEvent {}

    @BeforeEach
    void createTodos() {
        database.execute("CREATE TABLE todos (id TEXT)");
    }

    @Test
    void settingUp() {
        DataSource dataSource = database.pool;
        Recorder mailer = new Recorder();

        EventCodec codec = JacksonEventCodec.of(TodoEvent.class);
        JdbcStores stores = JdbcStores.builder(dataSource).codec(codec).build();
        EventBus bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();

        bus.subscribe(TodoCreated.class, SubscriptionOptions.named("mail"), mailer);
        OutboxRelay relay = stores.outbox().relayTo(bus);

        stores.useTransaction(tx -> {
            save(tx.connection(), "todo-1");
            tx.publish(new TodoCreated(EventMetadata.of("todo-1", 1), "Buy milk"));
        });

        try (bus;
                relay) {
            assertThat(mailer.await(1)).extracting(DomainEvent::aggregateId).containsExactly("todo-1");
        }
    }

    @Test
    void handlersThatTakeEffectOnce() {
        JdbcStores stores =
                database.stores().codec(JacksonEventCodec.of(TodoEvent.class)).build();
        EventBus bus = bus(stores);
        TodoCreated created = new TodoCreated(EventMetadata.of("todo-1", 1), "Buy milk");

        stores.subscribe(bus, TodoCreated.class, SubscriptionOptions.named("search"), (event, tx) -> {
            save(tx.connection(), event.title());
            tx.publish(new TodoIndexed(EventMetadata.of("index-1", 1).causedBy(event)));
        });

        Await.done(bus.publishAndSettle(List.of(created, created)));
        assertThat(database.column("SELECT id FROM todos")).containsExactly("Buy milk");
        assertThat(stores.outbox().size()).isOne();
    }

    @Test
    void printingTheSchema() {
        String sql = JdbcStores.schema(Dialect.POSTGRESQL, JdbcStores.DEFAULT_TABLE_PREFIX);

        assertThat(sql).contains("CREATE TABLE domainbus_outbox", "BYTEA").doesNotContain("{");
    }

    @Test
    void aProjectionInBatches() {
        JdbcStores stores =
                database.stores().codec(JacksonEventCodec.of(TodoEvent.class)).build();
        EventBus bus = bus(stores);

        stores.subscribeBatch(bus, TodoCreated.class, SubscriptionOptions.named("titles"), (events, tx) -> {
            try (PreparedStatement insert = tx.connection().prepareStatement("INSERT INTO todos VALUES (?)")) {
                for (TodoCreated event : events) {
                    insert.setString(1, event.title());
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        });

        OutboxRelay relay = relay(stores, bus);
        stores.useTransaction(tx -> tx.publish(new TodoCreated(EventMetadata.of("todo-1", 1), "Buy milk")));
        relay.whenDrained().toCompletableFuture().join();
        List<String> lines = new ArrayList<>();

        for (StoredSubscription each : stores.subscriptions().list()) {
            lines.add(each.name() + ": " + each.lagEvents() + " behind, " + each.letters() + " letters");
        }

        assertThat(lines).containsExactly("titles: 0 behind, 0 letters");
        assertThat(database.column("SELECT id FROM todos")).containsExactly("Buy milk");
    }

    @Test
    void theOperatorsSqlRuns() throws IOException {
        String page = Files.readString(Path.of("../docs/deploying.md"));
        List<String> statements = Pattern.compile("(?s)```sql\n(.*?);\n```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
        UUID eventId = UUID.fromString("0194f7a2-8c3e-7000-8000-5b1d2f6e9a41");
        DomainEvent event = new OrderEvent.Shipped(
                new EventMetadata(eventId, "order-42", 1, Instant.EPOCH, "request-1", null, null));
        stores().deadLetters()
                .add(new DeadLetter("mail", event, Optional.empty(), Instant.EPOCH, 0, 0, true, Map.of()));

        assertThat(database.column(statements.get(0))).containsExactly("order-42");
        database.execute(statements.get(1));
        assertThat(database.column("SELECT due_at FROM domainbus_dead_letters")).containsExactly("0");
        database.execute(statements.get(2));
        assertThat(stores().deadLetters().size()).isZero();
    }

    private static void save(Connection connection, String id) throws SQLException {
        new Sql(connection, UnaryOperator.identity()).update("INSERT INTO todos VALUES (?)", id);
    }
}
