package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReconcileTest extends OnVirtualTime {
    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "newToOld", "bidirectional"})
    void itFindsHardDeletesAndKeysThatWentBackWithoutReopeningTheTail(String strategy) {
        SyncedCollection<String> todos = startReconciling(backend.rows(1, 6).strategy(strategy), MINUTE);
        bus.clearPublished();
        backend.put(entity("5", 0)).forget("2");

        bus.advance(MINUTE.minusMillis(1));
        assertThat(changes()).isEmpty();
        bus.advance(Duration.ofMillis(1));

        assertThat(changes()).containsExactly("+5", "-2");
        assertThat(contents(todos)).isEqualTo(backend.contents());
        assertThat(backend.streams).hasSizeLessThan(2).allMatch(FakeStream::isOpen);
        assertThat(source(todos, "reconcile").nextAttempt())
                .contains(bus.clock().instant().plus(MINUTE));
    }

    @Test
    void whileItFailsTheTailGoesOnAndNothingIsRemovedAndARestartResumesIt() {
        SyncedCollection<String> todos = startReconciling(backend.rows(1, 6).oldToNew(), MINUTE);
        backend.forget("6");
        failRequests("after 4@4"::equals);
        bus.advance(MINUTE);
        backend.rows(7, 7);
        run();
        assertThat(todos.size()).isEqualTo(7);
        assertThat(todos.status().caughtUp()).isTrue();

        newEngine();
        todos = startReconciling(backend.oldToNew(), MINUTE);

        assertThat(backend.requests).containsSubsequence("after 4@4", "after null");
        assertThat(contents(todos)).isEqualTo(backend.contents());
    }

    @Test
    void thePeriodCountsAcrossRestarts() {
        startReconciling(backend.rows(1, 2).paginated(), MINUTE);
        backend.forget("1");
        bus.advance(Duration.ofSeconds(40));
        newEngine();
        startReconciling(backend.paginated(), MINUTE);

        bus.advance(Duration.ofSeconds(20));

        assertThat(deletions()).containsExactly("1");
    }

    @Test
    void aPageNeverUndoesWhatTheTailWroteAfterItWasRead() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        AtomicBoolean overtaken = new AtomicBoolean();
        SyncedCollection<String> todos = startReconciling(
                SyncStrategy.oldToNew(source -> source.<String>paginated(cursor -> {
                            if (overtaken.getAndSet(false)) {
                                stream.emit(List.of(
                                        Entity.of("a", "edited"), Entity.tombstone("b"), Entity.of("c", "new")));
                            }
                            return SyncPage.of(List.of(Entity.of("a", "old"), Entity.of("b", "old")), null);
                        })
                        .then(source.live(cursor -> stream))),
                MINUTE);
        overtaken.set(true);

        bus.advance(MINUTE);

        assertThat(contents(todos)).isEqualTo(Map.of("a", "edited", "c", "new"));
    }

    @Test
    void aRepairThatKeepsOfferingTheLosingWriteDoesNotShieldTheStoredOne() {
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(backend.put(entity("a", 20)).oldToNew())
                .repair(backend::fetchAfter, RepairWindow.of(50), SECOND)
                .reconcileEvery(MINUTE)
                .start();
        run();
        backend.put(entity("a", 10));
        failRequests("after null"::equals);
        bus.advance(MINUTE.multipliedBy(2));

        backend.onRequest(request -> {});
        bus.advance(MINUTE);

        assertThat(todos.get("a")).contains("a@10");
    }

    @Test
    void eachOpenPartitionIsReconciled() {
        Partition<String> work = engine.collection("todos", String.class)
                .partitions(key -> backend.rows(1, 3).oldToNew())
                .reconcileEvery(MINUTE)
                .start()
                .open("work");
        run();
        backend.forget("1");

        bus.advance(MINUTE);

        assertThat(contents(work)).containsOnlyKeys("2", "3");
    }

    @Test
    void aStreamAloneCannotList() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> startReconciling(backend.liveOnly(), MINUTE))
                .withMessageContaining("only a stream");
    }
}
