package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResyncTest extends OnVirtualTime {
    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "newToOld", "bidirectional"})
    void anExpiredCursorEndsInWhatTheBackendHolds(String strategy) {
        SyncedCollection<String> todos =
                start(backend.put(entity("a", 1)).put(entity("b", 2)).strategy(strategy));
        bus.clearPublished();
        backend.holdTails(true);
        backend.put(entity("c", 3)).forget("a");

        backend.streams.get(0).fail(new CursorExpiredException());

        assertThat(changes()).containsExactly("+c", "-a");
        assertThat(contents(todos)).containsOnlyKeys("b", "c");
        assertThat(todos.size()).isEqualTo(2);
        assertThat(failures()).hasSize(1);
        assertThat(todos.status().reloading()).isFalse();
    }

    @Test
    void aReloadKeepsServingAndRemovesNothingUntilItIsCompleteEvenAcrossARestart() {
        SyncedCollection<String> before = start(backend.rows(1, 6).paginated());
        backend.forget("5");
        failRequests("after 2@2"::equals);

        before.resync();
        assertThat(before.caughtUp()).isNotDone();
        bus.advance(MINUTE);
        assertThat(before.size()).isEqualTo(6);
        assertThat(before.status().reloading()).isTrue();
        SyncedCollection<String> after = restart(backend.paginated());

        assertThat(backend.requests).startsWith("after 2@2");
        assertThat(contents(after)).containsOnlyKeys("1", "2", "3", "4", "6");
        assertThat(after.caughtUp()).isCompleted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "newToOld", "bidirectional"})
    void rowsThatKeepMovingDuringTheReloadAreNeverRemovedThoughTheTailLags(String strategy) {
        SyncedCollection<String> todos = start(backend.rows(1, 40).strategy(strategy));
        bus.clearPublished();
        backend.holdTails(true);
        backend.forget("40");
        AtomicInteger moves = new AtomicInteger();
        backend.onRequest(request -> {
            int move = moves.incrementAndGet();
            if (move <= 45) {
                backend.put(entity("" + (1 + move % 39), 100 + move));
            }
        });

        todos.resync();

        assertThat(bus.published(BatchApplied.class).stream().flatMap(event -> event.deleted().stream()))
                .containsExactly("40");
        assertThat(todos.size()).isEqualTo(39);
        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void aLiveOnlyStrategyReloadsButNeverKnowsWhatToRemove() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).liveOnly());
        backend.forget("1");

        todos.resync();
        bus.advance(MINUTE);

        assertThat(backend.requests).containsExactly("live null", "live null");
        assertThat(todos.size()).isEqualTo(2);
    }

    @Test
    void aReloadRepairsAnEditThatKeptItsKeyEvenFromABackwardPage() {
        SyncedCollection<String> todos = start(backend.rows(1, 4).newToOld());
        backend.put(entity("1", 1, "edited"));

        todos.resync();
        run();

        assertThat(todos.get("1")).contains("edited");
    }

    @Test
    void aRemovedRowCanComeBackWithTheSameKey() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).paginated());
        backend.forget("1");
        todos.resync();
        run();

        backend.rows(1, 1);
        todos.resync();

        assertThat(changes()).containsExactly("+1 +2", "-1", "+1");
    }

    @Test
    void manyRowsAreRemovedInBoundedSteps() {
        SyncedCollection<String> todos = start(backend.rows(1, 2500).paginated());
        bus.clearPublished();
        backend.contents().keySet().forEach(backend::forget);

        todos.resync();

        assertThat(bus.published(BatchApplied.class))
                .extracting(event -> event.deleted().size())
                .containsExactly(1000, 1000, 500);
        assertThat(todos.size()).isZero();
    }

    @Test
    void aBackendThatExpiresEveryCursorIsNotHammered() {
        backend.rows(1, 6).onRequest(request -> {
            if (!request.equals("after null")) {
                throw new CursorExpiredException();
            }
        });

        SyncedCollection<String> todos = start(backend.paginated());
        bus.advance(Duration.ofMinutes(10));

        assertThat(failures()).hasSizeBetween(10, 25);
        assertThat(todos.caughtUp()).isNotDone();
    }

    @Test
    void aResyncAskedForJustBeforeTheCloseIsStored() {
        start(backend.rows(1, 2).paginated()).resync();

        restart(backend.paginated());

        assertThat(backend.requests).startsWith("after null");
    }

    @Test
    void aRowThatMovesWhileTheBackfillIsHeldUpIsNotRemoved() {
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());
        backend.holdTails(true);
        failRequests("before 5@5"::equals);
        todos.resync();
        run();
        assertThat(source(todos, "recheck").state()).isEqualTo(State.PENDING);

        backend.put(entity("1", 7)).onRequest(request -> {});
        bus.advance(FIRST_RETRY);

        assertReloaded(todos);
    }

    @Test
    void aRowThatMovesAgainDuringTheRecheckIsNotRemoved() {
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());
        backend.holdTails(true);
        backend.onRequest(request -> {
            if (request.equals("before 5@5")) {
                IntStream.rangeClosed(1, 4).forEach(i -> backend.put(entity("" + i, 10 + i)));
            } else if (request.equals("before 3@13")) {
                backend.put(entity("1", 15));
            }
        });

        todos.resync();
        run();

        assertReloaded(todos);
    }

    @Test
    void rowsThatMoveToTheNewestKeyAreNotTakenForRead() {
        List<String> movers = List.of("10", "11", "12");
        movers.forEach(id -> backend.put(entity(id, 1)));
        SyncedCollection<String> todos = start(backend.rows(3, 4).newToOld());
        backend.holdTails(true);
        backend.onRequest(request -> {
            if (request.equals("before 3@3")) {
                movers.forEach(id -> backend.put(entity(id, 4)));
            }
        });

        todos.resync();
        run();

        assertReloaded(todos);
    }

    @Test
    void aReloadThatRemovesOnlyTombstonesEnds() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        stream.emit(IntStream.range(0, 5000).mapToObj(i -> tombstone("" + i, 1)).toList());
        run();
        SyncedCollection<String> todos = restart(backend.paginated());

        todos.resync();
        run();

        assertReloaded(todos);
    }

    @Test
    void cursorsThatKeepExpiringBackOffAndStartAfreshAfterACalmSpell() {
        start(backend.liveOnly());
        Runnable expire = () -> backend.streams.get(backend.streams.size() - 1).fail(new CursorExpiredException());

        for (int seconds : new int[] {10, 10, 100, 200, 0}) {
            expire.run();
            bus.advance(Duration.ofSeconds(seconds));
        }

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 3, 4, 1);
        assertThat(failures())
                .extracting(failure -> Duration.between(failure.metadata().occurredAt(), failure.nextAttempt())
                        .toMillis())
                .zipSatisfy(
                        List.of(0L, 1000L, 2000L, 4000L, 0L),
                        (wait, due) -> assertThat(wait).isCloseTo(due, within(due / 5)));
    }

    @Test
    void theOtherSourcesAreReleasedDuringThePauseBeforeAReload() {
        backend.onRequest(request -> {
            if (request.equals("before 1@1")) {
                throw new CursorExpiredException();
            }
        });

        start(backend.rows(1, 20).newToOld());

        assertThat(failures()).hasSize(2);
        assertThat(backend.streams).hasSize(2).allMatch(FakeStream::isOver);
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "live", "newToOld", "bidirectional"})
    void aReloadTakesRowsWhoseKeysWentBackAndNamesOnlyWhatChanged(String strategy) {
        SyncedCollection<String> todos = start(backend.put(entity("same", 1))
                .put(entity("a", 20))
                .put(tombstone("b", 21))
                .put(entity("c", 22))
                .strategy(strategy));
        backend.put(entity("a", 10)).put(entity("b", 11)).put(tombstone("c", 12));
        bus.clearPublished();

        todos.resync();
        run();

        assertThat(contents(todos)).isEqualTo(backend.contents());
        assertThat(String.join(" ", changes()).split(" ")).containsExactlyInAnyOrder("+a", "+b", "-c");
    }

    @Test
    void aRowThatASlowTransactionMovesBehindTheReloadIsNotRemoved() {
        SyncedCollection<String> todos = start(backend.rows(1, 6).paginated());
        backend.onRequest(request -> {
            if (request.equals("after 4@4")) {
                backend.put(entity("6", 0));
            }
        });

        todos.resync();
        run();

        assertReloaded(todos);
        assertThat(deletions()).isEmpty();
    }

    @Test
    void aReloadThatSeesEveryRowReadsThemOnce() {
        SyncedCollection<String> todos = start(backend.rows(1, 4).paginated());
        backend.requests.clear();

        todos.resync();
        run();

        assertThat(backend.requests).containsExactly("after null", "after 2@2", "after 4@4");
    }

    private void assertReloaded(SyncedCollection<String> todos) {
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(contents(todos)).isEqualTo(backend.contents());
    }
}
