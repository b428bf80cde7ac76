package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backend that takes writes during every request, so that no page is ever empty. */
class BusyBackendTest extends OnVirtualTime {
    private final FakeBackend table = new FakeBackend(50);
    private int key = 1000;

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 1000})
    void itCatchesUpOnceTheBacklogIsRead(int backlog) {
        table.rows(1, backlog);
        writeDuringRequests(() -> insert(2));

        SyncedCollection<String> todos = start(table.paginated());

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.size()).isGreaterThan(backlog);
        assertThat(table.requests).hasSizeLessThan(backlog / 50 + 20);
    }

    @Test
    void itCatchesUpWhenOneRowKeepsChanging() {
        writeDuringRequests(() -> table.put(entity("hot", ++key)));

        assertThat(start(table.paginated()).caughtUp()).isCompleted();
        assertThat(table.requests).hasSizeLessThan(20);
    }

    @Test
    void aTimedPollCatchesUpAndEveryRepairPassEnds() {
        writeDuringRequests(() -> insert(1));
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(table.polling(Schedule.every(SECOND)))
                .repair(table::fetchAfter, RepairWindow.of(20), SECOND)
                .start();
        bus.advance(Duration.ofSeconds(30));
        assertThat(todos.status().caughtUp()).isTrue();

        table.put(entity("late", key - 10));
        bus.advance(SECOND);

        assertThat(todos.get("late")).isPresent();
    }

    @Test
    void aReloadEndsAndRemovesOnlyWhatIsGone() {
        SyncedCollection<String> todos = start(table.rows(1, 200).paginated());
        table.forget("7");
        writeDuringRequests(() -> insert(1));

        todos.resync();
        run();

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(deletions()).containsExactly("7");
    }

    @Test
    void pagesOfRandomLengthAreNotTakenForTheHead() {
        table.rows(1, 2000);
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed * 7919L);
            SyncedCollection<String> todos = engine.collection("todos-" + seed, String.class)
                    .strategy(SyncStrategy.oldToNew(
                            source -> source.paginated(cursor -> table.fetchAfter(cursor).stream()
                                    .limit(1 + random.nextInt(50))
                                    .toList())))
                    .start();
            run();

            assertThat(todos.size()).as("seed %d", seed).isEqualTo(2000);
        }
    }

    @Test
    void aLongBacklogCostsFewRepeatedRequests() {
        start(backend.rows(1, 2000).paginated());

        assertThat(backend.requests).hasSize(1000 + 3 + 1);
    }

    private void insert(int rows) {
        table.rows(key + 1, key + rows);
        key += rows;
    }

    private void writeDuringRequests(Runnable write) {
        table.onRequest(request -> {
            assertThat(table.requests).hasSizeLessThan(1000);
            write.run();
        });
    }
}
