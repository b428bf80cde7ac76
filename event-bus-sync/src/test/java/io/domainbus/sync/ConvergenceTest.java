package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConvergenceTest extends OnVirtualTime {
    private final FakeStream<List<Entity<String>>> stream = new FakeStream<>();

    @Test
    void onlyAGreaterKeyReplacesARow() {
        SyncedCollection<String> todos = follow(stream);

        emit(List.of(entity("a", 5)));
        emit(List.of(entity("a", 4)));
        emit(List.of(tombstone("a", 3)));
        emit(List.of(entity("a", 6)));

        assertThat(changes()).containsExactly("+a", "+a");
        assertThat(todos.get("a")).contains("a@6");
    }

    @Test
    void onAnEqualKeyADifferingValueIsTakenAndAnEqualOneIsNoEvent() {
        SyncedCollection<String> todos = follow(stream);

        emit(List.of(entity("a", 5, "first edit")));
        emit(List.of(entity("a", 5, "second edit")));
        emit(List.of(entity("a", 5, "second edit")));

        assertThat(changes()).containsExactly("+a", "+a");
        assertThat(todos.get("a")).contains("second edit");
    }

    @Test
    void onAnEqualKeyATombstoneWinsWhicheverComesFirst() {
        SyncedCollection<String> todos = follow(stream);

        emit(List.of(entity("a", 5), tombstone("b", 5)));
        emit(List.of(tombstone("a", 5), entity("b", 5)));

        assertThat(changes()).containsExactly("+a", "-a");
        assertThat(todos.size()).isZero();
        assertThat(todos.get("a")).isEmpty();
        assertThat(todos.page(null, 10)).isEmpty();
    }

    @Test
    void aLateBackwardPageNeitherRevivesADeletedRowNorUndoesAnEditOfTheSameSecond() {
        backend.put(entity("1", 1))
                .put(entity("2", 5, "before the edit"))
                .put(entity("3", 5))
                .put(entity("4", 5));
        failRequests("before 3@5"::equals);
        SyncedCollection<String> todos = start(SyncStrategy.newToOld(
                backfill -> backfill.paginated(backend::fetchBefore), tail -> tail.live(cursor -> stream)));

        emit(List.of(entity("2", 5, "edited"), tombstone("1", 6)));
        backend.onRequest(request -> {});
        bus.advance(FIRST_RETRY);

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(contents(todos)).containsOnlyKeys("2", "3", "4").containsEntry("2", "edited");
    }

    @Test
    void anIdThatABatchNamesSeveralTimesIsListedOnceByItsOutcome() {
        SyncedCollection<String> todos = follow(stream);
        emit(List.of(entity("a", 1), entity("b", 1)));

        emit(List.of(
                tombstone("a", 2),
                entity("a", 3),
                entity("b", 2),
                tombstone("b", 3),
                entity("c", 2),
                tombstone("c", 3)));

        assertThat(changes()).containsExactly("+a +b", "+a -b");
        assertThat(todos.size()).isEqualTo(1);
    }

    @Test
    void batchesThatShareATransactionEachHaveTheirEvent() {
        SyncedCollection<String> todos = follow(stream);
        List<Commit> commits = new ArrayList<>();
        store.afterCommit = commits::add;

        stream.emit(List.of(entity("a", 1)));
        emit(List.of(tombstone("a", 2)));

        assertThat(commits).hasSize(1);
        assertThat(changes()).containsExactly("+a", "-a");
        assertThat(todos.size()).isZero();
    }

    @Test
    void viewsPageByIdAndLeaveTombstonesOut() {
        SyncedCollection<String> todos = follow(stream);
        emit(List.of(entity("d", 1), tombstone("b", 2), entity("c", 3), entity("a", 4)));

        assertThat(todos.page(null, 2)).containsExactly(entity("a", 4), entity("c", 3));
        assertThat(todos.page("c", 2)).containsExactly(entity("d", 1));
        assertThat(todos.getAll(List.of("d", "b", "x", "a", "d")))
                .containsExactly(Map.entry("d", "d@1"), Map.entry("a", "a@4"));
    }

    @Test
    void aStoredValueThatCanNoLongerBeReadIsReplacedOnAnEqualKey() {
        SyncedCollection<String> todos = follow(stream);
        emit(List.of(entity("a", 5, "old format")));
        store.beforeCall = method -> {
            if (method.equals("decode")) {
                throw new IllegalArgumentException("unknown field");
            }
        };

        emit(List.of(entity("a", 5, "new format")));
        store.heal();

        assertThat(todos.get("a")).contains("new format");
    }

    private void emit(List<Entity<String>> batch) {
        stream.emit(batch);
        run();
    }
}
