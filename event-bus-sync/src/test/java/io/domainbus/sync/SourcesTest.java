package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class SourcesTest extends OnVirtualTime {
    @Test
    void pagesAreFetchedFromTheEdgeUntilOneIsEmptyAndAShortOneIsNotTheEnd() {
        SyncedCollection<String> todos = start(backend.rows(1, 3).paginated());

        assertThat(backend.requests).containsExactly("after null", "after 2@2", "after 3@3");
        assertThat(changes()).containsExactly("+1 +2", "+3");
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(source(todos, "source").state()).isEqualTo(State.COMPLETED);
        assertThat(todos.get("3")).contains("3@3");
    }

    @Test
    void theCursorIsTheGreatestKeyAndAmongEqualKeysTheLastInTheBatch() {
        List<Entity<String>> page = List.of(entity("z", 7), entity("a", 7), entity("m", 3));

        SyncedCollection<String> todos =
                start(SyncStrategy.oldToNew(source -> source.paginated(cursor -> cursor == null ? page : List.of())));

        assertThat(source(todos, "source").cursor()).contains(entity("a", 7).cursor());
    }

    @Test
    void rowsThatShareAKeyAllArriveAcrossARestart() {
        backend.put(entity("9", 5)).put(entity("10", 5)).put(entity("11", 5));
        failRequests(request -> !request.equals("after null"));
        assertThat(contents(start(backend.paginated()))).containsOnlyKeys("9", "10");

        SyncedCollection<String> todos = restart(backend.paginated());

        assertThat(backend.requests).startsWith("after 10@5");
        assertThat(contents(todos)).containsOnlyKeys("9", "10", "11");
    }

    @Test
    void aCompletedSourceLooksForNewRowsAfterARestartAndOnPollNow() {
        start(backend.rows(1, 2).paginated());
        SyncedCollection<String> todos = restart(backend.rows(3, 3).paginated());
        assertThat(todos.size()).isEqualTo(3);

        backend.rows(4, 4);
        todos.pollNow();
        run();

        assertThat(todos.size()).isEqualTo(4);
    }

    @Test
    void everyWaitsBetweenAnyTwoRequestsAndAnEmptyPageKeepsTheCursor() {
        SyncedCollection<String> todos = start(backend.rows(1, 3).polling(Schedule.every(MINUTE)));
        assertThat(backend.requests).containsExactly("after null");
        assertThat(source(todos, "source").state()).isEqualTo(State.IDLE);
        assertThat(source(todos, "source").nextAttempt())
                .contains(bus.clock().instant().plus(MINUTE));

        bus.advance(MINUTE);
        assertThat(todos.caughtUp()).isNotDone();
        bus.advance(MINUTE.multipliedBy(2));

        assertThat(backend.requests).containsExactly("after null", "after 2@2", "after 3@3", "after 3@3");
        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void whenIdleWaitsOnlyAfterAnEmptyPage() {
        SyncedCollection<String> todos = start(backend.rows(1, 3).polling(Schedule.whenIdle(MINUTE)));
        assertThat(backend.requests).hasSize(3);

        backend.rows(4, 4);
        bus.advance(MINUTE.minusMillis(1));
        assertThat(todos.size()).isEqualTo(3);
        bus.advance(Duration.ofMillis(1));

        assertThat(todos.size()).isEqualTo(4);
        assertThat(backend.requests).hasSize(5);
    }

    @Test
    void anEmptyPollWritesNothing() {
        start(backend.polling(Schedule.every(SECOND)));
        List<Commit> commits = new ArrayList<>();
        store.afterCommit = commits::add;

        bus.advance(MINUTE);

        assertThat(backend.requests).hasSize(61);
        assertThat(commits).isEmpty();
    }

    @Test
    void pollNowReplacesThePendingWait() {
        SyncedCollection<String> todos = start(backend.polling(Schedule.every(MINUTE)));
        bus.advance(SECOND);

        todos.pollNow();
        bus.advance(MINUTE.minusMillis(1));

        assertThat(backend.requests).hasSize(2);
    }

    @Test
    void pollNowDuringARequestIsFollowedByAnother() {
        SyncedCollection<String> todos = start(backend.polling(Schedule.every(MINUTE)));
        backend.onRequest(request -> {
            backend.onRequest(next -> {});
            todos.pollNow();
        });

        bus.advance(MINUTE);

        assertThat(backend.requests).hasSize(3);
    }

    @Test
    void aLiveSourceSkipsEmptyBatchesAndMayComplete() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);
        long demand = stream.demand.get();

        stream.emit(List.of());
        stream.emit(List.of(entity("a", 1)));
        run();
        assertThat(stream.demand).hasValue(demand);
        stream.complete();
        bus.advance(MINUTE);

        assertThat(changes()).containsExactly("+a");
        assertThat(source(todos, "source").state()).isEqualTo(State.COMPLETED);
        assertThat(todos.get("a")).isPresent();
        assertThat(failures()).isEmpty();
    }

    @Test
    void aLateLiveBatchIsAppliedAndTheCursorStays() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);

        stream.emit(List.of(entity("b", 11)));
        stream.emit(List.of(entity("a", 10)));
        run();

        assertThat(todos.size()).isEqualTo(2);
        assertThat(source(todos, "source").cursor()).contains(entity("b", 11).cursor());
    }

    @Test
    void aLiveOnlyStrategySaysThatItCannotCatchUp() {
        assertThat(start(backend.liveOnly()).caughtUp())
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withMessageContaining("only a live source");
    }

    @Test
    void theStreamOpensWhereTheBacklogEnded() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).oldToNew());
        assertThat(todos.caughtUp()).isCompleted();

        backend.rows(3, 3);
        run();

        assertThat(backend.requests).containsExactly("after null", "after 2@2", "live 2@2");
        assertThat(changes()).containsExactly("+1 +2", "+3");
    }

    @Test
    void theStatusIsEnoughForAProgressBar() {
        SyncedCollection<String> todos = start(backend.rows(1, 1000).polling(Schedule.every(SECOND)));

        bus.advance(MINUTE);

        SourceStatus status = source(todos, "source");
        assertThat(status.entitiesApplied()).isEqualTo(120);
        assertThat(status.entitiesPerSecond()).isBetween(1.8, 2.2);
        assertThat(status.cursor()).contains(entity("120", 120).cursor());
        assertThat(todos.status().caughtUp()).isFalse();
    }

    @Test
    void closingFailsAStageThatHasNotCompleted() {
        failRequests(request -> true);
        SyncedCollection<String> todos = start(backend.paginated());

        engine.close();

        assertThat(todos.caughtUp())
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withMessageContaining("closed");
        assertThat(source(todos, "source").state()).isEqualTo(State.STOPPED);
    }

    @Test
    void aStreamThatEndedByItselfIsNotCancelled() {
        SyncedCollection<String> todos = start(backend.liveOnly());

        backend.streams.get(0).complete();
        run();
        todos.pollNow();
        run();
        backend.streams.get(1).fail(new IllegalStateException("reset"));
        run();

        assertThat(backend.streams).extracting(stream -> stream.cancels.get()).containsExactly(0, 0);
    }

    @Test
    void theRateFollowsASteadyFlowAndFadesAfterIt() {
        bus.advance(MINUTE);
        SyncedCollection<String> todos = start(backend.liveOnly());

        for (int i = 1; i <= 50; i++) {
            bus.advance(Duration.ofMillis(100));
            backend.rows(i, i);
            run();
        }
        assertThat(source(todos, "source").entitiesPerSecond()).isCloseTo(10, within(0.1));

        bus.advance(MINUTE);
        assertThat(source(todos, "source").entitiesPerSecond()).isLessThan(0.1);
    }

    @Test
    void pollNowDuringTheLastRequestOpensTheSourceAgain() {
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(backend.paginated())
                .start();
        backend.onRequest(request -> {
            backend.onRequest(next -> {});
            todos.pollNow();
        });

        run();

        assertThat(backend.requests).containsExactly("after null", "after null");
    }

    @Test
    void aPollMayComeBackToACursorOnceItHasBeenIdle() {
        Queue<List<Entity<String>>> pages = new ArrayDeque<>();
        for (String id : List.of("a", "b", "a", "b", "a")) {
            pages.add(List.of(entity(id, 5, "edit " + pages.size())));
            pages.add(List.of());
        }
        start(SyncStrategy.oldToNew(source ->
                source.poll(cursor -> pages.isEmpty() ? List.of() : pages.remove(), Schedule.whenIdle(SECOND))));

        bus.advance(MINUTE);

        assertThat(changes()).containsExactly("+a", "+b", "+a", "+b", "+a");
        assertThat(failures()).isEmpty();
    }
}
