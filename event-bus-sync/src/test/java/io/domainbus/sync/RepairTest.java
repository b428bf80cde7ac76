package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest extends OnVirtualTime {
    private final List<Cursor> repairRequests = new ArrayList<>();
    private PageFetcher<String> repairFetcher = backend::fetchAfter;

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "live", "newToOld", "bidirectional"})
    void aWriteThatBecomesVisibleBehindTheCursorArrivesAndTheStateStays(String strategy) {
        SyncedCollection<String> todos =
                startRepairing(backend.put(entity("b", 11)).strategy(strategy));
        SyncState before = stored().state();

        backend.put(entity("a", 10));
        bus.advance(MINUTE.multipliedBy(3));

        assertThat(changes()).containsExactly("+b", "+a");
        assertThat(todos.get("a")).isPresent();
        assertThat(stored().state()).isEqualTo(before);
    }

    @Test
    void onlyTheWindowIsReadAgainItsEdgeIncluded() {
        SyncedCollection<String> todos = startRepairing(backend.rows(1, 100).oldToNew());

        backend.put(entity("0", 95)).put(entity("too late", 90));
        bus.advance(MINUTE);

        assertThat(repairRequests).allMatch(cursor -> cursor.updateKey().asLong() >= 94);
        assertThat(todos.get("0")).isPresent();
        assertThat(todos.get("too late")).isEmpty();
    }

    @Test
    void aCursorThatLeapsAheadBetweenPassesLeavesNoGap() {
        SyncedCollection<String> todos =
                startRepairing(backend.put(entity("b", 11)).oldToNew());

        backend.put(entity("a", 10)).put(entity("c", 1000));
        bus.advance(MINUTE);
        assertThat(todos.get("a")).isPresent();
        repairRequests.clear();
        bus.advance(MINUTE);

        assertThat(repairRequests).allMatch(cursor -> cursor.updateKey().asLong() >= 994);
    }

    @Test
    void aLateWriteDuringDowntimeIsRepaired() {
        startRepairing(backend.put(entity("b", 11)).oldToNew());
        newEngine();

        backend.put(entity("a", 10)).put(entity("c", 1000));

        assertThat(startRepairing(backend.oldToNew()).get("a")).isPresent();
    }

    @Test
    void aFailingRepairHarmsNothingElseEvenIfItsCursorHasExpired() {
        repairFetcher = cursor -> {
            throw new CursorExpiredException();
        };

        SyncedCollection<String> todos = startRepairing(backend.rows(1, 2).oldToNew());
        bus.advance(MINUTE);

        assertThat(failures()).extracting(SyncFailed::source).containsOnly("repair");
        assertThat(todos.status().generation()).isEqualTo(1);
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(backend.streams).singleElement().matches(FakeStream::isOpen);
    }

    @Test
    void eachOpenPartitionIsRepairedByTime() {
        Instant noon = Instant.parse("2026-05-01T12:00:00Z");
        backend.put(Entity.of("b", UpdateKey.of(noon), "b"));
        Partition<String> work = engine.collection("todos", String.class)
                .partitions(key -> backend.oldToNew())
                .repair(key -> backend::fetchAfter, RepairWindow.of(MINUTE), MINUTE)
                .start()
                .open("work");
        run();

        backend.put(Entity.of("a", UpdateKey.of(noon.minus(MINUTE)), "a"));
        bus.advance(MINUTE);

        assertThat(work.get("a")).isPresent();
    }

    @Test
    void aCustomStrategyHasNoCursorToRepairBehind() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> startRepairing(SyncStrategy.custom("tokens", SyncStep::skip)))
                .withMessageContaining("needs a cursor");
    }

    @Test
    void aPassThatFailsHalfwayIsRepeatedFromItsStart() {
        SyncedCollection<String> todos =
                startRepairing(backend.put(entity("b", 11)).oldToNew());
        backend.rows(7, 10).put(entity("c", 1000));
        failRequests("after 8@8"::equals);
        bus.advance(MINUTE);
        assertThat(todos.get("10")).isEmpty();

        backend.onRequest(request -> {});
        bus.advance(FIRST_RETRY);

        assertThat(contents(todos)).isEqualTo(backend.contents());
    }

    @Test
    void pollNowStartsNoPass() {
        SyncedCollection<String> todos = startRepairing(backend.rows(1, 2).oldToNew());
        repairRequests.clear();

        todos.pollNow();
        run();

        assertThat(repairRequests).isEmpty();
    }

    private SyncedCollection<String> startRepairing(SyncStrategy<String> strategy) {
        PageFetcher<String> recorded = cursor -> {
            repairRequests.add(cursor);
            return repairFetcher.fetch(cursor);
        };
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(strategy)
                .repair(recorded, RepairWindow.of(5), MINUTE)
                .start();
        run();
        return todos;
    }

    private Checkpoint stored() {
        return store.partition(new PartitionId("todos", null), String.class).checkpoint();
    }
}
