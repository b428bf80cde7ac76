package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SupervisorTest extends OnVirtualTime {
    @Test
    void aFailureIsReportedAndTheSourceReopensFromTheStoredCursor() {
        failRequests("after 2@2"::equals);
        SyncedCollection<String> todos = start(backend.rows(1, 4).paginated());

        SourceStatus status = source(todos, "source");
        assertThat(status.state()).isEqualTo(State.BACKING_OFF);
        assertThat(status.lastError()).get().asString().contains("503");
        assertThat(failures()).singleElement().satisfies(failure -> {
            assertThat(failure.collection()).isEqualTo("todos");
            assertThat(failure.source()).isEqualTo("source");
            assertThat(failure.error()).isEqualTo("java.lang.IllegalStateException: 503");
            assertThat(status.nextAttempt()).contains(failure.nextAttempt());
        });

        backend.onRequest(request -> {});
        bus.advance(FIRST_RETRY);
        assertThat(backend.requests).containsExactly("after null", "after 2@2", "after 2@2", "after 4@4");
        assertThat(source(todos, "source").lastError()).isEmpty();
    }

    @Test
    void theWaitDoublesFromASecondToAMinuteWithJitter() {
        failRequests(request -> true);
        start(backend.paginated());

        bus.advance(Duration.ofMinutes(10));

        List<Double> waits = waits();
        for (int i = 0; i < waits.size(); i++) {
            double nominal = Math.min(60, Math.pow(2, i));
            assertThat(waits.get(i)).isBetween(0.8 * nominal, Math.min(60, 1.2 * nominal));
        }
        assertThat(waits).hasSizeGreaterThan(10).anyMatch(wait -> wait != Math.rint(wait));
    }

    @Test
    void progressResetsTheWait() {
        failRequests(request -> true);
        start(backend.rows(1, 4).paginated());
        bus.advance(Duration.ofMinutes(5));
        bus.clearPublished();

        failRequests("after 2@2"::equals);
        bus.advance(MINUTE);

        assertThat(waits().get(0)).isLessThanOrEqualTo(1.2);
    }

    @Test
    void anEmptyBacklogBeforeAFailingStreamIsNoProgress() {
        failRequests(request -> request.startsWith("live"));
        start(backend.oldToNew());

        bus.advance(MINUTE);

        assertThat(failures()).extracting(SyncFailed::attempt).startsWith(1, 2, 3, 4);
    }

    @Test
    void aHeartbeatClearsTheErrorAndResetsTheWaitOnceTheStreamHasLasted() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);
        stream.fail(new IllegalStateException("reset"));

        for (Duration untilHeartbeat : List.of(FIRST_RETRY, MINUTE)) {
            bus.advance(untilHeartbeat);
            stream.emit(List.of());
            run();
            assertThat(source(todos, "source").lastError()).isEmpty();
            stream.fail(new IllegalStateException("reset"));
        }

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 1);
    }

    @Test
    void aFailingBackfillLeavesTheTailRunning() {
        failRequests("before 5@5"::equals);
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());
        bus.advance(MINUTE);

        backend.rows(7, 7);
        run();

        assertThat(todos.get("7")).isPresent();
        assertThat(backend.streams).singleElement().matches(FakeStream::isOpen);
        assertThat(todos.caughtUp()).isNotDone();
    }

    @Test
    void whatAStreamDeliveredBeforeItFailedIsApplied() {
        start(backend.liveOnly());

        backend.rows(1, 2);
        backend.streams.get(0).fail(new IllegalStateException("connection reset"));
        bus.advance(FIRST_RETRY);

        assertThat(backend.requests).containsExactly("live null", "live 2@2");
        assertThat(backend.streams.get(0).cancels)
                .as("a failed stream has released itself")
                .hasValue(0);
    }

    @Test
    void aStreamIsCancelledExactlyOnceWhenItsBatchCannotBeWritten() {
        store.refuse("1");
        start(backend.rows(1, 6).liveOnly());

        bus.advance(MINUTE);
        engine.close();

        assertThat(backend.streams)
                .hasSizeGreaterThan(3)
                .allSatisfy(stream -> assertThat(stream.cancels).hasValue(1));
    }

    @Test
    void aStreamThatOpensAfterTheCloseIsReleased() {
        backend.onRequest(request -> engine.close());

        start(backend.liveOnly());

        assertThat(backend.streams.get(0).cancels).hasValue(1);
    }

    @Test
    void whatAStreamSendsAfterItWasCancelledIsIgnored() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);
        engine.close();

        stream.emit(List.of(entity("a", 1)));
        stream.fail(new IllegalStateException("cancelled"));

        assertThat(bus.published()).isEmpty();
        assertThat(todos.size()).isZero();
    }

    @Test
    void anErrorIsAFailureLikeAnyOther() {
        backend.onRequest(request -> {
            throw new NoClassDefFoundError("client");
        });

        start(backend.paginated());
        bus.advance(FIRST_RETRY);

        assertThat(failures()).hasSize(2);
    }

    @Test
    void theRetryDelayCanBeSet() {
        engine = SyncEngine.builder(bus).retryDelay(MINUTE, MINUTE).build();
        failRequests(request -> true);

        start(backend.paginated());
        bus.advance(Duration.ofMinutes(5));

        assertThat(waits()).hasSizeGreaterThan(4).allMatch(wait -> wait >= 48 && wait <= 60);
    }

    @Test
    void aSourceThatCompletesWithNothingNewHasRecovered() {
        failRequests(request -> true);
        SyncedCollection<String> todos = start(backend.paginated());

        backend.onRequest(request -> {});
        bus.advance(FIRST_RETRY);

        assertThat(source(todos, "source").lastError()).isEmpty();
    }

    private List<Double> waits() {
        return failures().stream()
                .map(failure -> Duration.between(failure.metadata().occurredAt(), failure.nextAttempt()))
                .map(wait -> (double) wait.toNanos() / 1e9)
                .toList();
    }
}
