package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest extends OnVirtualTime {
    @Test
    void aTailThatHasEndedStaysEndedAndIsNotCurrentUntilItIsReopened() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).oldToNew());

        backend.streams.get(0).complete();
        bus.advance(MINUTE);
        assertThat(backend.streams).hasSize(1);
        assertThat(source(todos, "source").state()).isEqualTo(State.COMPLETED);
        assertThat(todos.status().caughtUp()).isFalse();

        todos.pollNow();
        run();
        assertThat(todos.status().caughtUp()).isTrue();
    }

    @Test
    void pagesThatHaveEndedAreCaughtUpUntilTheClose() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).paginated());
        assertThat(todos.status().caughtUp()).isTrue();

        engine.close();

        assertThat(todos.status().caughtUp()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTailWithAnIdleLimitOrToldToReconnectIsReopenedWithoutAFailure(boolean idleLimit) {
        SyncedCollection<String> todos = start(SyncStrategy.oldToNew(source -> source.paginated(backend::fetchAfter)
                .then(
                        idleLimit
                                ? source.live(backend::subscribeAfter, MINUTE)
                                : source.live(backend::subscribeAfter).reconnecting())));
        bus.advance(Duration.ofSeconds(30));

        backend.streams.get(0).complete();
        run();
        assertThat(todos.status().caughtUp()).isFalse();
        assertThat(source(todos, "source").nextAttempt()).isPresent();
        backend.rows(1, 1);
        bus.advance(SECOND);

        assertThat(backend.streams).hasSize(2);
        assertThat(todos.status().caughtUp()).isTrue();
        assertThat(failures()).isEmpty();
    }

    @Test
    void aServerThatHangsUpAtOnceIsAFailureAndIsNotHammered() {
        start(SyncStrategy.oldToNew(source ->
                source.<String>live((cursor, sink) -> sink.accept(List.of())).reconnecting()));

        bus.advance(MINUTE);

        assertThat(failures())
                .hasSizeBetween(5, 7)
                .allMatch(failure -> failure.error().contains("stream ended"));
    }

    @Test
    void anItemWhoseSubscriptionHasEndedIsNotCurrent() {
        FakeStream<String> stream = new FakeStream<>();
        SyncedItem<String> item = engine.singleItem("theme", String.class)
                .source(source -> source.subscribe(() -> stream))
                .start();
        run();
        stream.emit("dark");
        run();
        assertThat(item.status().caughtUp()).isTrue();

        stream.complete();
        run();

        assertThat(item.status().caughtUp()).isFalse();
    }

    @Test
    void lastHeardTellsAQuietStreamFromADeadOne() {
        SyncedCollection<String> todos = start(backend.liveOnly());
        assertThat(source(todos, "source").lastHeard()).isEmpty();
        bus.advance(MINUTE);
        Instant heartbeat = bus.clock().instant();

        backend.streams.get(0).emit(List.of());
        bus.advance(MINUTE);
        backend.streams.get(0).fail(new IllegalStateException("reset"));
        bus.advance(MINUTE);

        assertThat(source(todos, "source").lastHeard()).contains(heartbeat);
    }

    @Test
    void aFailingPollIsNotCurrentUntilItHasCaughtUpAgain() {
        SyncedCollection<String> todos = start(backend.polling(Schedule.whenIdle(MINUTE)));
        failRequests(request -> true);
        bus.advance(MINUTE);
        assertThat(todos.status().caughtUp()).isFalse();

        failRequests("after 4@4"::equals);
        backend.rows(1, 6);
        bus.advance(MINUTE);
        assertThat(todos.status().caughtUp()).isFalse();

        backend.onRequest(request -> {});
        bus.advance(MINUTE);
        assertThat(todos.status().caughtUp()).isTrue();
    }

    @Test
    void aReopenedStreamWithoutHeartbeatsIsCurrentOnceItHasStayedOpen() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).newToOld());
        backend.streams.get(0).fail(new IllegalStateException("reset"));
        bus.advance(FIRST_RETRY);
        assertThat(todos.status().caughtUp()).isFalse();

        bus.advance(FIRST_RETRY);

        assertThat(todos.status().caughtUp()).isTrue();
        assertThat(source(todos, "tail").lastError()).isEmpty();
    }

    @Test
    void aStreamThatIsStillBeingReopenedIsNotCurrent() {
        FakeStream<List<Entity<String>>> first = new FakeStream<>();
        SyncedCollection<String> todos = start(SyncStrategy.newToOld(
                backfill -> backfill.paginated(backend::fetchBefore),
                tail -> tail.live(cursor -> first.isOver() ? neverConnected -> {} : first)));

        first.fail(new IllegalStateException("reset"));
        bus.advance(Duration.ofSeconds(20));

        assertThat(todos.status().caughtUp()).isFalse();
        assertThat(source(todos, "tail").lastError()).get().asString().contains("reset");
    }

    @Test
    void aSourceThatAnotherPartitionsRetryAfterHoldsBackShowsUntilWhen() {
        PartitionedCollection<String> byList = partitioned(backend.liveOnly());
        byList.open("work");
        run();
        backend.streams.get(0).fail(new RetryAfterException(MINUTE));

        Partition<String> home = byList.open("home");
        run();

        assertThat(source(home, "source").state()).isEqualTo(State.BACKING_OFF);
        assertThat(source(home, "source").nextAttempt())
                .contains(bus.clock().instant().plus(MINUTE));
    }

    @Test
    void aWaitForTheStoreShowsItsNextAttempt() {
        SyncedCollection<String> todos = start(backend.oldToNew());
        failStore();

        todos.resync();
        run();

        Instant due = failures().get(0).nextAttempt();
        assertThat(todos.status().nextAttempt()).contains(due);
        assertThat(source(todos, "source").state()).isEqualTo(State.BACKING_OFF);
        assertThat(source(todos, "source").nextAttempt()).contains(due);
        store.heal();
    }

    @Test
    void aSyncThatAFullBusHoldsBackIsNotCurrent() {
        CompletableFuture<Void> unstuck = jamTheBus();
        SyncedCollection<String> todos = start(backend.oldToNew());

        backend.rows(1, 200);
        run();
        assertThat(todos.status().caughtUp()).isFalse();

        unstuck.complete(null);
        run();
        assertThat(todos.status().caughtUp()).isTrue();
    }
}
