package io.domainbus.manual.sync;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.JdbcSyncStore;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.CollectionView;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.Entity;
import io.domainbus.sync.RepairWindow;
import io.domainbus.sync.Schedule;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncPage;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.UpdateKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.postgresql.ds.PGSimpleDataSource;

/** Mirrors a table whose rows are stamped with their transaction's start, and are deleted without a trace. */
@EnabledIfEnvironmentVariable(named = "DOMAINBUS_POSTGRES_URL", matches = ".+")
class PostgresMirrorTest extends MirrorScenario {
    private final String schema = "mirror_" + UUID.randomUUID().toString().replace("-", "");
    private final PGSimpleDataSource server = new PGSimpleDataSource();

    @AutoClose
    private final HikariDataSource postgres = new HikariDataSource();

    @Override
    Mirror startMirror(DataSource localDatabase) {
        JdbcStores stores =
                JdbcStores.builder(localDatabase).codec(JacksonEventCodec.of()).build();
        EventBus bus = JdkEventBus.builder().deadLetters(stores.deadLetters()).build();
        SyncEngine engine =
                SyncEngine.builder(bus).store(JdbcSyncStore.of(stores)).build();
        CollectionView<Todo> stored = engine.collection("todos", Todo.class).view();
        bus.subscribe(BatchApplied.class, SubscriptionOptions.named("search"), event -> {
            search.update(stored.getAll(event.upserted()), event.deleted());
        });
        SyncedCollection<Todo> todos = engine.collection("todos", Todo.class)
                .strategy(SyncStrategy.oldToNew(source -> source.poll(this::rowsAfter, Schedule.whenIdle(pollDelay))))
                .repair(this::rowsAfter, RepairWindow.of(Duration.ofMinutes(1)), pollDelay.multipliedBy(10))
                .reconcileEvery(reconcilePeriod)
                .start();
        return new Mirror(bus, engine, todos);
    }

    SyncPage<Todo> rowsAfter(Cursor cursor) throws SQLException {
        String sql = "SELECT * FROM todos WHERE (updated_at, id) > (?, ?) ORDER BY updated_at, id LIMIT 100";
        try (Connection connection = postgres.getConnection();
                PreparedStatement query = connection.prepareStatement(sql)) {
            query.setObject(
                    1, (cursor == null ? Instant.EPOCH : cursor.updateKey().asInstant()).atOffset(UTC));
            query.setString(2, cursor == null ? "" : cursor.id());
            List<Entity<Todo>> rows = new ArrayList<>();
            for (ResultSet row = query.executeQuery(); row.next(); ) {
                UpdateKey key = UpdateKey.of(
                        row.getObject("updated_at", OffsetDateTime.class).toInstant());
                rows.add(Entity.of(row.getString("id"), key, new Todo(row.getString("title"))));
            }
            return SyncPage.of(rows).last(rows.size() < 100);
        }
    }

    @BeforeEach
    void createTable() throws SQLException {
        server.setURL(System.getenv("DOMAINBUS_POSTGRES_URL"));
        server.setCurrentSchema(schema);
        postgres.setDataSource(server);
        postgres.setMaximumPoolSize(5);
        execute("CREATE SCHEMA " + schema);
        execute("CREATE TABLE todos (id text PRIMARY KEY, title text, updated_at timestamptz)");
    }

    @AfterEach
    void dropTable() throws Exception {
        Await.succeeds("the schema is dropped", () -> execute("DROP SCHEMA " + schema + " CASCADE"));
    }

    /** One transaction in ten is slow: it commits behind the cursor, and may overwrite a row that has a later time. */
    @Override
    void put(String id, String title) throws SQLException {
        execute("""
                INSERT INTO todos SELECT '%s', '%s', now() FROM pg_sleep(CASE WHEN random() < 0.1 THEN 0.01 ELSE 0 END)
                ON CONFLICT (id) DO UPDATE SET title = excluded.title, updated_at = excluded.updated_at""".formatted(id, title));
    }

    @Override
    void delete(String id) throws SQLException {
        execute("DELETE FROM todos WHERE id = '" + id + "'");
    }

    @Override
    Map<String, Todo> truth() throws SQLException {
        try (Connection connection = server.getConnection();
                Statement query = connection.createStatement()) {
            Map<String, Todo> todos = new HashMap<>();
            for (ResultSet row = query.executeQuery("SELECT id, title FROM todos"); row.next(); ) {
                todos.put(row.getString(1), new Todo(row.getString(2)));
            }
            return todos;
        }
    }

    @Override
    boolean follows(Map<String, Todo> mirrored, Map<String, Todo> truth) {
        return mirrored.keySet().containsAll(truth.keySet());
    }

    /** A server that is not ours to restart loses the pool's connections instead. */
    @Override
    void restartBackend() throws Exception {
        String command = System.getenv("DOMAINBUS_POSTGRES_RESTART");
        if (command != null) {
            Process restart = new ProcessBuilder("bash", "-c", command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            assertThat(restart.waitFor()).isZero();
        }
        postgres.getHikariPoolMXBean().softEvictConnections();
    }

    @Override
    void backUp() throws SQLException {
        execute("CREATE TABLE backup AS TABLE todos");
    }

    @Override
    void restore() throws SQLException {
        execute("BEGIN; TRUNCATE todos; INSERT INTO todos TABLE backup; COMMIT");
    }

    private boolean execute(String sql) throws SQLException {
        try (Connection connection = postgres.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }
}
