package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.vertx.VertxEventBus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/durability.md. */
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

    private static void save(Connection connection, String id) throws SQLException {
        new Sql(connection, UnaryOperator.identity()).update("INSERT INTO todos VALUES (?)", id);
    }
}
