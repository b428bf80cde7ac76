package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Entity;
import io.domainbus.sync.FakeBackend;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.UpdateKey;
import io.domainbus.vertx.VertxEventBus;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.sql.DataSource;

/**
 * The program that {@link SyncCrashTest} kills. It mirrors one backend with each strategy, and keeps an index from the
 * events alone. The backend replays a fixed series of changes, so each life finds it where the one before could have
 * left it at most.
 */
final class SyncMirror implements AutoCloseable {
    private static final List<String> STRATEGIES = List.of("oldToNew", "newToOld", "bidirectional");
    private static final int CHANGES_PER_LIFE = 1500;
    private static final int CHANGES_PER_KEY = 30;
    private static final int IDS = 600;

    private final FakeBackend backend = new FakeBackend(20);
    private final Random history = new Random(1);
    private final Map<String, SyncedCollection<String>> replicas = new LinkedHashMap<>();
    private final JdbcSyncStore store;
    private final EventBus bus;
    private final SyncEngine engine;
    private long changes;

    SyncMirror(DataSource database, int life) {
        while (changes < (long) life * CHANGES_PER_LIFE) {
            change();
        }
        JdbcStores stores =
                JdbcStores.builder(database).codec(TestDatabase.CODEC).build();
        store = JdbcSyncStore.of(stores);
        bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
        stores.subscribe(bus, BatchApplied.class, SubscriptionOptions.named("index"), SyncMirror::index);
        engine = SyncEngine.builder(bus).store(store).build();
        STRATEGIES.forEach(name -> replicas.put(
                name,
                engine.collection(name, String.class)
                        .strategy(backend.strategy(name))
                        .start()));
    }

    /** Takes the database's URL and the number of this life. Every third life reloads. */
    public static void main(String[] arguments) throws InterruptedException {
        ChildJvm.haltWithParent();
        int life = Integer.parseInt(arguments[1]);
        SyncMirror mirror = new SyncMirror(TestDatabase.pool(arguments[0]), life);
        if (life % 3 == 0) {
            mirror.replicas.values().forEach(SyncedCollection::resync);
        }
        mirror.bus.subscribe(
                BatchApplied.class, SubscriptionOptions.named("parent"), event -> System.out.println("busy"));
        for (int i = 0; i < CHANGES_PER_LIFE; i++) {
            mirror.change();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
        Thread.currentThread().join();
    }

    static void createTables(TestDatabase database) {
        database.execute("CREATE TABLE indexed (collection VARCHAR(50), id VARCHAR(50), PRIMARY KEY (collection, id))");
        database.execute(TestDatabase.expand("CREATE TABLE handled (turn {id}, collection TEXT, version BIGINT)"));
    }

    void catchUpAndVerify(TestDatabase database) {
        Map<String, String> truth = backend.contents();
        replicas.forEach((name, replica) -> {
            Await.done(replica.caughtUp());
            Await.until(name + " equals the backend", () -> contents(replica).equals(truth));
        });
        Await.until("every event is settled", () -> database.count("domainbus_sync_events") == 0);
        close();

        replicas.forEach((name, replica) -> {
            long events = store.partition(new PartitionId(name, null), String.class)
                    .checkpoint()
                    .eventVersion();
            assertThat(replica.size()).isEqualTo(truth.size());
            assertThat(database.column("SELECT version FROM handled WHERE collection = '" + name + "' ORDER BY turn"))
                    .isEqualTo(LongStream.rangeClosed(1, events)
                            .mapToObj(Long::toString)
                            .toList());
            assertThat(database.column("SELECT id FROM indexed WHERE collection = '" + name + "'"))
                    .containsExactlyInAnyOrderElementsOf(truth.keySet());
        });
    }

    @Override
    public void close() {
        engine.close();
        bus.close();
    }

    /** Ids ascend within a key, so that no change falls behind a cursor. */
    private void change() {
        int band = IDS / CHANGES_PER_KEY;
        String id = Long.toString(changes % CHANGES_PER_KEY * band + history.nextInt(band));
        backend.put(
                Entity.of(id, UpdateKey.of(changes / CHANGES_PER_KEY), "change " + changes, history.nextInt(4) == 0));
        changes++;
    }

    private static void index(BatchApplied event, Tx tx) throws SQLException {
        Sql sql = new Sql(tx.connection(), UnaryOperator.identity());
        sql.update(
                "INSERT INTO handled (collection, version) VALUES (?, ?)",
                event.collection(),
                event.aggregateVersion());
        for (String id : event.upserted()) {
            sql.update("DELETE FROM indexed WHERE collection = ? AND id = ?", event.collection(), id);
            sql.update("INSERT INTO indexed VALUES (?, ?)", event.collection(), id);
        }
        for (String id : event.deleted()) {
            sql.update("DELETE FROM indexed WHERE collection = ? AND id = ?", event.collection(), id);
        }
    }

    private static Map<String, String> contents(SyncedCollection<String> replica) {
        return replica.page(null, IDS).stream().collect(Collectors.toMap(Entity::id, Entity::value));
    }
}
