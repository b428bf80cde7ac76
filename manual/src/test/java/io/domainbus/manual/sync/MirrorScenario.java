package io.domainbus.manual.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.JdbcSyncStore;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.CollectionView;
import io.domainbus.sync.Entity;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncedCollection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

/** What each of the manual's mirrors goes through. Every step happens while two writers put and delete rows. */
abstract class MirrorScenario {
    private static final int IDS = 300;
    private static final int WRITES_A_STEP = 100;

    /** One life of the mirror's process. */
    record Mirror(EventBus bus, SyncEngine engine, SyncedCollection<Todo> todos) implements AutoCloseable {
        @Override
        public void close() {
            engine.close();
            bus.close();
        }
    }

    /** Something that is done to the backend or to the mirror. */
    interface Action {
        void run() throws Exception;
    }

    @TempDir
    Path folder;

    final SearchIndex search = new SearchIndex();
    final Duration pollDelay = Duration.ofMillis(50);
    Duration reconcilePeriod = Duration.ofDays(1);

    private final AtomicInteger writes = new AtomicInteger();
    private Mirror mirror;

    abstract Mirror startMirror(DataSource localDatabase);

    abstract void put(String id, String title) throws Exception;

    abstract void delete(String id) throws Exception;

    abstract Map<String, Todo> truth() throws Exception;

    abstract void restartBackend() throws Exception;

    abstract void backUp() throws Exception;

    abstract void restore() throws Exception;

    /** Returns whether the mirror is as good as its strategy can make it without a reconciliation. */
    abstract boolean follows(Map<String, Todo> mirrored, Map<String, Todo> truth);

    /** Runs while the mirror is down for the second time. */
    void duringLongDowntime() throws Exception {}

    @Test
    final void itEndsEqualAfterRestartsOfBothSidesAndARestoreFromBackup() throws Exception {
        for (int i = 0; i < IDS; i++) {
            put("todo-" + i, "old");
        }
        try {
            underWrites(
                    this::start,
                    () -> mirror.todos().caughtUp().toCompletableFuture().get(1, TimeUnit.MINUTES),
                    this::backUp,
                    this::restartBackend,
                    this::stop,
                    this::start);
            Await.until("the mirror follows", () -> follows(mirrored(), truth()));

            reconcilePeriod = Duration.ofMillis(500);
            underWrites(this::stop, this::duringLongDowntime, this::start);
            awaitEqual();

            underWrites(this::restore);
            awaitEqual();
        } finally {
            stop();
        }
    }

    /** Returns a mirror on a durable store whose handler feeds the index, for an example that shows only its collection. */
    final Mirror durable(DataSource localDatabase, Function<SyncEngine, SyncedCollection<Todo>> example) {
        JdbcStores stores =
                JdbcStores.builder(localDatabase).codec(JacksonEventCodec.of()).build();
        EventBus bus = JdkEventBus.builder().deadLetters(stores.deadLetters()).build();
        SyncEngine engine =
                SyncEngine.builder(bus).store(JdbcSyncStore.of(stores)).build();
        CollectionView<Todo> stored = engine.collection("todos", Todo.class).view();
        bus.subscribe(
                BatchApplied.class,
                SubscriptionOptions.named("search"),
                event -> search.update(stored.getAll(event.upserted()), event.deleted()));
        return new Mirror(bus, engine, example.apply(engine));
    }

    final void awaitOutageShown() throws Exception {
        Await.until(
                "the status shows the outage", () -> !mirror.todos().status().caughtUp());
    }

    private void start() {
        SQLiteDataSource local = new SQLiteDataSource();
        local.setUrl("jdbc:sqlite:" + folder.resolve("mirror.db")
                + "?journal_mode=WAL&synchronous=NORMAL&busy_timeout=30000");
        mirror = startMirror(local);
    }

    private void stop() {
        if (mirror != null) {
            mirror.close();
            mirror = null;
        }
    }

    private void awaitEqual() throws Exception {
        Map<String, Todo> truth = truth();
        assertThat(truth).hasSizeBetween(IDS / 2, IDS - 1);
        Await.until(
                "the mirror and the index equal the backend",
                () -> mirrored().equals(truth)
                        && search.todos.equals(truth)
                        && mirror.todos().status().caughtUp());
        assertThat(mirror.todos().size()).isEqualTo(truth.size());
    }

    private Map<String, Todo> mirrored() {
        return mirror.todos().page(null, IDS).stream().collect(Collectors.toMap(Entity::id, Entity::value));
    }

    /** Lets some writes succeed before each action, and after the last. */
    private void underWrites(Action... actions) throws Exception {
        AtomicBoolean writing = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            List<Future<?>> writers =
                    List.of(threads.submit(() -> write(writing)), threads.submit(() -> write(writing)));
            for (Action action : actions) {
                awaitWrites();
                action.run();
            }
            awaitWrites();
            writing.set(false);
            for (Future<?> writer : writers) {
                writer.get();
            }
        } finally {
            writing.set(false);
            threads.shutdown();
        }
    }

    private void awaitWrites() throws Exception {
        int goal = writes.get() + WRITES_A_STEP;
        Await.until("the backend takes writes", () -> writes.get() >= goal);
    }

    private Void write(AtomicBoolean writing) throws Exception {
        Random random = new Random();
        while (writing.get()) {
            String id = "todo-" + random.nextInt(IDS);
            boolean deletes = random.nextInt(5) == 0;
            Await.succeeds("the backend is back", () -> {
                if (deletes) {
                    delete(id);
                } else {
                    put(id, UUID.randomUUID().toString());
                }
                return writes.incrementAndGet();
            });
        }
        return null;
    }
}
