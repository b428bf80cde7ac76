package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.SubscriptionOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Each of these also ends in the check that no timer and no thread is left. */
class ClosingTest extends OnVirtualTime {
    private static final Duration GRACE = Duration.ofSeconds(5);

    @Test
    void closeGivesAFullBusItsGraceAndLeavesTheRestInTheStore() {
        engine = builder().retryDelay(MINUTE, MINUTE).build();
        CompletableFuture<Void> jam = jamTheBus();
        PartitionedCollection<String> byList = partitioned(backend.rows(1, 20).paginated());
        byList.open("work");
        bus.advance(Duration.ofSeconds(30));
        assertFailedWith("BufferFullException");

        assertThat(timeToClose()).isEqualTo(GRACE);

        assertThat(store.unsettledPartitions("todos")).containsExactly("work");
        jam.complete(null);
    }

    @Test
    void closeDoesNotWaitOutThePauseBeforeAReload() {
        backend.onRequest(request -> {
            throw new CursorExpiredException();
        });
        start(backend.paginated());
        assertThat(failures()).hasSize(2);

        assertThat(timeToClose()).isZero();
    }

    @Test
    void closeDoesNotHammerAFailingStore() {
        failStore();
        start(backend.paginated());

        engine.close();

        assertThat(failures()).as("waits that double from 100 ms, in 5 s").hasSize(6);
    }

    @Test
    void closeEndsTheWaitThatTheBackendAskedFor() {
        backend.onRequest(request -> {
            throw new RetryAfterException(MINUTE);
        });
        PartitionedCollection<String> byList = partitioned(backend.paginated());
        byList.open("work");
        run();
        byList.open("home");
        run();

        assertThat(timeToClose()).isZero();
        assertThat(backend.requests).hasSize(1);
    }

    @Test
    void aStreamThatOpensOnlyAfterTheThreadsHaveEndedIsReleased() {
        backend.onRequest(request -> {
            engine.close();
            bus.advance(GRACE);
        });

        start(backend.liveOnly());

        assertThat(backend.streams.get(0).cancels).hasValue(1);
    }

    @Test
    void aCloseDuringTheSearchForUnsettledEventsIsNoFailure() {
        store.beforeCall = method -> {
            engine.close();
            throw new IllegalStateException("interrupted");
        };

        partitioned(backend.paginated());

        assertThat(failures()).isEmpty();
    }

    @Test
    void aSyncWhoseWriterIsTakenAwayReleasesItsStreamAndFailsItsStage() {
        failRequests("before 5@5"::equals);
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());

        scheduler.pools.get("sync-todos-write").close();
        bus.advance(FIRST_RETRY);

        assertThat(backend.streams.get(0).cancels).hasValue(1);
        assertThat(todos.caughtUp()).isCompletedExceptionally();
        assertThat(timeToClose()).isZero();
    }

    @Test
    void aSourceWhoseThreadsAreTakenAwaySaysSo() {
        start(backend.polling(Schedule.every(MINUTE)));

        scheduler.pools.get("sync-todos-fetch").close();
        bus.advance(MINUTE);

        assertFailedWith("threads have ended");
    }

    @Test
    void aCloseFromAnInlineHandlerDoesNotWaitForItself() {
        List<Duration> waits = new ArrayList<>();
        bus.subscribe(BatchApplied.class, SubscriptionOptions.defaults().inline(), event -> waits.add(timeToClose()));

        start(backend.rows(1, 2).paginated());

        assertThat(waits).containsExactly(Duration.ZERO);
        assertThat(scheduler.pools).isEmpty();
    }

    @Test
    void aCloseOnAnEventLoopGivesTheGraceInTheBackground() {
        CompletableFuture<Void> jam = jamTheBus();
        start(backend.rows(1, 20).paginated());
        List<Duration> waits = new ArrayList<>();

        scheduler.loop().execute(() -> waits.add(timeToClose()));
        bus.advance(GRACE.minusMillis(1));
        assertThat(waits).containsExactly(Duration.ZERO);
        assertThat(scheduler.pools).isNotEmpty();

        bus.advance(Duration.ofMillis(1));
        assertThat(scheduler.pools).isEmpty();
        jam.complete(null);
    }

    @Test
    void anInterruptedCloseKeepsTheInterruptAndGivesTheGraceInTheBackground() {
        CompletableFuture<Void> jam = jamTheBus();
        start(backend.rows(1, 20).paginated());

        Thread.currentThread().interrupt();
        engine.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(scheduler.pools).isNotEmpty();
        jam.complete(null);
        run();
    }

    private Duration timeToClose() {
        Instant before = bus.clock().instant();
        engine.close();
        return Duration.between(before, bus.clock().instant());
    }
}
