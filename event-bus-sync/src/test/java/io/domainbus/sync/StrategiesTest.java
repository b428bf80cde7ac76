package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.SourceStatus.State;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrategiesTest extends OnVirtualTime {
    @Test
    void newToOldAppliesTheNewestPageFirstAndOpensTheTailAfterIt() {
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());
        backend.rows(7, 7);
        run();

        assertThat(changes()).containsExactly("+6 +5", "+4 +3", "+2 +1", "+7");
        assertThat(backend.requests).containsOnlyOnce("live 6@6");
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.status().sources()).extracting(SourceStatus::name).containsExactly("backfill", "tail");
    }

    @Test
    void amongEqualKeysTheTailStartsAfterTheFirstOfTheNewestPageAndTheBackfillBeforeTheLast() {
        backend.put(entity("9", 5)).put(entity("10", 5)).put(entity("11", 5));

        SyncedCollection<String> todos = start(backend.newToOld());

        assertThat(backend.requests).contains("live 11@5", "before 10@5");
        assertThat(todos.size()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"newToOld", "bidirectional"})
    void nothingElseStartsBeforeTheNewestPageIsApplied(String strategy) {
        failRequests("before null"::equals);

        SyncedCollection<String> todos = start(backend.rows(1, 6).strategy(strategy));

        assertThat(backend.requests).containsExactly("before null");
        assertThat(source(todos, "tail").state()).isEqualTo(State.PENDING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"newToOld", "bidirectional"})
    void aRestartResumesEachSource(String strategy) {
        failRequests(request -> !request.equals("before null"));
        assertThat(contents(start(backend.rows(1, 6).strategy(strategy)))).containsOnlyKeys("6", "5");

        SyncedCollection<String> todos = restart(backend.rows(7, 7).strategy(strategy));

        assertThat(contents(todos)).isEqualTo(backend.contents()).hasSize(7);
        assertThat(backend.requests).contains("before 5@5", "live 6@6").doesNotContain("before null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"newToOld", "bidirectional"})
    void aFinishedBackfillIsNotRunAgain(String strategy) {
        start(backend.rows(1, 6).strategy(strategy));

        SyncedCollection<String> todos = restart(backend.strategy(strategy));

        assertThat(backend.requests).containsExactly("live 6@6");
        assertThat(todos.caughtUp()).isCompleted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"newToOld", "bidirectional"})
    void rowsThatAppearAfterAnEmptyStartAllArrive(String strategy) {
        assertThat(start(backend.strategy(strategy)).caughtUp()).isCompleted();
        newEngine();

        SyncedCollection<String> todos = start(backend.rows(1, 5).strategy(strategy));

        assertThat(backend.requests).containsExactly("live null");
        assertThat(todos.size()).isEqualTo(5);
    }

    @Test
    void theTwoHalvesStopOnceTheyHaveMet() {
        SyncedCollection<String> todos = start(backend.rows(1, 400).bidirectional());

        assertThat(todos.size()).isEqualTo(400);
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(backend.requests).hasSizeBetween(200, 200 + 2 * 32);
        assertThat(source(todos, "newer").entitiesApplied()).isBetween(100L, 300L);
    }

    @Test
    void equalKeysAreNotAMeeting() {
        for (int id = 1; id <= 200; id++) {
            backend.put(entity("" + id, 5));
        }

        assertThat(start(backend.bidirectional()).size()).isEqualTo(200);
    }

    @Test
    void newerEndingDoesNotEndOlder() {
        backend.rows(1, 100);

        SyncedCollection<String> todos = start(SyncStrategy.bidirectional(
                older -> older.paginated(backend::fetchBefore),
                newer -> newer.paginated(cursor -> List.of()),
                tail -> tail.live(backend::subscribeAfter)));

        assertThat(todos.size()).isEqualTo(100);
    }

    @Test
    void newerAloneCanCompleteTheLoadWhileOlderFails() {
        failRequests(request -> request.startsWith("before") && !request.equals("before null"));

        SyncedCollection<String> todos = start(backend.rows(1, 100).bidirectional());

        assertThat(todos.size()).isEqualTo(100);
        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void anotherKindOfStrategyStartsAfreshAndKeepsTheRowsMeanwhile() {
        start(backend.rows(1, 4).paginated());
        backend.forget("1");
        bus.clearPublished();

        SyncedCollection<String> todos = restart(backend.newToOld());

        assertThat(backend.requests).startsWith("before null");
        assertThat(changes()).containsExactly("-1");
        assertThat(todos.status().generation()).isEqualTo(2);
    }

    @Test
    void anotherModeOfTheSameStrategyResumes() {
        start(backend.rows(1, 4).paginated());

        restart(backend.liveOnly());

        assertThat(backend.requests).containsExactly("live 4@4");
    }
}
