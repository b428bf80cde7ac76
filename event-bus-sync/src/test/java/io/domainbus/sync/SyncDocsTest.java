package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/sync.md. */
class SyncDocsTest {
    record Todo(String title) {}

    record Settings(String theme) {}

    static final class Connection implements AutoCloseable {
        private final Queue<List<Entity<Todo>>> batches = new ArrayDeque<>(List.of(List.of(Api.MILK)));

        boolean isOpen() {
            return !batches.isEmpty();
        }

        List<Entity<Todo>> read() {
            return batches.remove();
        }

        @Override
        public void close() {
            batches.clear();
        }
    }

    static final class Api {
        private static final Entity<Todo> MILK = Entity.of("todo-1", UpdateKey.of(Instant.EPOCH), new Todo("Buy milk"));

        List<Entity<Todo>> fetchAfter(Cursor cursor) {
            return MILK.cursor().equals(cursor) ? List.of() : List.of(MILK);
        }

        List<Entity<Todo>> fetchBefore(Cursor cursor) {
            return fetchAfter(cursor);
        }

        Flow.Publisher<List<Entity<Todo>>> subscribeAfter(Cursor cursor) {
            return new FakeStream<>();
        }

        record Delta(List<Entity<Todo>> changes, String token, boolean hasMore) {}

        Delta delta(String token) {
            return new Delta(
                    token == null ? List.of(Entity.of("todo-1", new Todo("Buy milk"))) : List.of(), "t1", false);
        }

        Connection connect(Cursor after) {
            return new Connection();
        }

        List<Entity<Todo>> exportOf(int day) {
            return day == 0 ? List.of(MILK) : null;
        }

        Settings getSettings() {
            return new Settings("dark");
        }

        Api list(String key) {
            return this;
        }
    }

    @AutoClose
    private final TestEventBus bus = TestEventBus.create();

    private final SyncEngine engine = SyncEngine.builder(bus).build();
    private final Api api = new Api();

    @Test
    void theFirstExample() {
        List<String> changed = new ArrayList<>();

        bus.subscribe(BatchApplied.class, event -> changed.addAll(event.upserted()));

        SyncEngine engine = SyncEngine.builder(bus).build();
        SyncedCollection<Todo> todos = engine.collection("todos", Todo.class)
                .strategy(SyncStrategy.oldToNew(source -> source.paginated(api::fetchAfter)))
                .start();

        bus.advance(Duration.ZERO);
        assertThat(todos.get("todo-1")).contains(new Todo("Buy milk"));

        assertThat(changed).containsExactly("todo-1");
    }

    @Test
    void theStrategies() {
        SyncStrategy<Todo> polling =
                SyncStrategy.oldToNew(source -> source.poll(api::fetchAfter, Schedule.whenIdle(Duration.ofSeconds(5))));

        SyncStrategy<Todo> backlogThenLive = SyncStrategy.oldToNew(
                source -> source.paginated(api::fetchAfter).then(source.live(api::subscribeAfter)));

        SyncStrategy<Todo> newestFirst = SyncStrategy.newToOld(
                backfill -> backfill.paginated(api::fetchBefore), tail -> tail.live(api::subscribeAfter));

        SyncStrategy<Todo> fromBothEnds = SyncStrategy.bidirectional(
                older -> older.paginated(api::fetchBefore),
                newer -> newer.paginated(api::fetchAfter),
                tail -> tail.live(api::subscribeAfter, Duration.ofMinutes(1)));

        for (SyncStrategy<Todo> strategy : List.of(polling, backlogThenLive, newestFirst, fromBothEnds)) {
            SyncedCollection<Todo> todos = engine.collection("todos-" + UUID.randomUUID(), Todo.class)
                    .strategy(strategy)
                    .start();
            bus.advance(Duration.ZERO);
            assertThat(todos.size()).isEqualTo(1);
            assertThat(todos.caughtUp()).isCompleted();
        }
    }

    @Test
    void tokensLoopsAndCustomSteps() {
        PageFetcher<Todo> deltas = cursor -> {
            var answer = api.delta(cursor == null ? null : cursor.token());
            return SyncPage.of(answer.changes(), answer.token()).last(!answer.hasMore());
        };

        LiveLoop<Cursor, Todo> loop = (cursor, sink) -> {
            var connection = sink.closeAtEnd(api.connect(cursor));
            while (connection.isOpen()) {
                sink.accept(connection.read());
            }
        };
        SyncStrategy<Todo> following =
                SyncStrategy.oldToNew(source -> source.live(loop).reconnecting());

        SyncStrategy<Todo> dailyExports = SyncStrategy.custom("daily-exports", state -> {
            int day = state == null ? 0 : Integer.parseInt(state);
            List<Entity<Todo>> export = api.exportOf(day);
            return export != null
                    ? SyncStep.apply(export, Integer.toString(day + 1))
                    : SyncStep.<List<Entity<Todo>>>skip(state).caughtUp().thenWait(Duration.ofHours(1));
        });

        for (SyncStrategy<Todo> strategy :
                List.of(SyncStrategy.<Todo>oldToNew(source -> source.paginated(deltas)), following, dailyExports)) {
            SyncedCollection<Todo> todos = engine.collection("todos-" + UUID.randomUUID(), Todo.class)
                    .strategy(strategy)
                    .start();
            bus.advance(Duration.ZERO);
            assertThat(todos.get("todo-1")).contains(new Todo("Buy milk"));
        }
    }

    @Test
    void partitions() {
        PartitionedCollection<Todo> byList = engine.collection("todos", Todo.class)
                .partitions(key -> SyncStrategy.oldToNew(source -> source.paginated(api.list(key)::fetchAfter)))
                .start();

        try (Partition<Todo> work = byList.open("work")) {
            show(work);
        }

        assertThat(byList.view("work").size()).isEqualTo(1);
    }

    @Test
    void aSingleItem() {
        SyncedItem<Settings> settings = engine.singleItem("settings", Settings.class)
                .source(source -> source.poll(api::getSettings, Schedule.every(Duration.ofMinutes(5))))
                .start();

        bus.advance(Duration.ZERO);
        assertThat(settings.get()).contains(new Settings("dark"));
    }

    @Test
    void repair() {
        SyncedCollection<Todo> todos = engine.collection("todos", Todo.class)
                .strategy(SyncStrategy.oldToNew(source -> source.live(api::subscribeAfter)))
                .repair(api::fetchAfter, RepairWindow.of(Duration.ofMinutes(2)), Duration.ofSeconds(30))
                .start();

        bus.advance(Duration.ZERO);
        assertThat(todos.status().source("repair")).isPresent();
    }

    private void show(CollectionView<Todo> todos) {
        bus.advance(Duration.ZERO);
        assertThat(todos.size()).isEqualTo(1);
    }
}
