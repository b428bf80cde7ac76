package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MisbehavingBackendTest extends OnVirtualTime {
    private final AtomicInteger fetches = new AtomicInteger();

    @Test
    void aBackendThatIgnoresTheCursorIsAFailureAndNeverCaughtUp() {
        SyncedCollection<String> todos = paging(cursor -> List.of(entity("a", 1), entity("b", 2)));

        assertFailedWith("does not move the cursor", "b@2");
        assertThat(fetches).hasValue(2);
        assertThat(todos.caughtUp()).isNotDone();
    }

    @Test
    void aPageThatEndsBehindTheCursorIsRefused() {
        SyncedCollection<String> todos = paging(cursor -> List.of(cursor == null ? entity("b", 2) : entity("a", 1)));

        assertFailedWith("does not move the cursor");
        assertThat(source(todos, "source").cursor()).contains(entity("b", 2).cursor());
    }

    @Test
    void tiedRowsThatGoRoundInACircleAreAFailure() {
        paging(cursor -> List.of(entity("" + fetches.get() % 7, 5)));

        assertFailedWith("does not move the cursor");
        assertThat(fetches).hasValueLessThan(30);
    }

    @Test
    void aBackfillThatRunsForwardIsAFailure() {
        backend.rows(1, 6);

        start(SyncStrategy.newToOld(
                backfill -> backfill.paginated(backend::fetchAfter), tail -> tail.live(backend::subscribeAfter)));

        assertFailedWith("does not move the cursor backward");
    }

    @Test
    void aNullInABatchRefusesItWhole() {
        SyncedCollection<String> todos = paging(cursor -> Arrays.asList(entity("a", 1), null));

        assertFailedWith("null at index 1", "'a'");
        assertThat(todos.size()).isZero();
    }

    @Test
    void aNullPageIsNotTheEnd() {
        assertThat(paging(cursor -> null).caughtUp()).isNotDone();
        assertFailedWith("null in place of a batch");
    }

    @Test
    void aNullStreamIsAFailure() {
        follow(null);
        assertFailedWith("stream must not be null");
    }

    @Test
    void mixedKindsOfKeyRefuseTheBatchWhole() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);

        stream.emit(List.of(entity("a", 1), Entity.of("b", UpdateKey.of("2"), "text key")));

        assertFailedWith("Entity 'b'", "String", "Long");
        assertThat(todos.size()).isZero();
        assertThat(stream.cancels).hasValue(1);
    }

    @Test
    void aKindOfKeyOtherThanTheCursorsIsRefusedUntilAResync() {
        start(backend.rows(1, 1).paginated());
        newEngine();
        Entity<String> changed = Entity.of("1", UpdateKey.of(Instant.EPOCH), "now by time");
        SyncedCollection<String> todos =
                paging(cursor -> changed.cursor().equals(cursor) ? List.of() : List.of(changed));
        assertFailedWith("Entity '1'", "Instant", "Long");

        todos.resync();
        run();

        assertThat(todos.page(null, 5)).containsExactly(changed);
    }

    @Test
    void retryAfterHoldsBackEveryPartitionOfThatCollectionAndNoOther() {
        backend.onRequest(request -> {
            throw new CompletionException(new RetryAfterException(Duration.ofMinutes(5)));
        });
        PartitionedCollection<String> byList = engine.collection("lists", String.class)
                .partitions(key -> backend.oldToNew())
                .start();
        Partition<String> work = byList.open("work");
        run();
        assertThat(source(work, "source").nextAttempt())
                .contains(bus.clock().instant().plusSeconds(300));
        backend.onRequest(request -> {});

        Partition<String> home = byList.open("home");
        work.resync();
        assertThat(paging(cursor -> List.of()).caughtUp()).isCompleted();
        bus.advance(Duration.ofMinutes(5).minusMillis(1));
        assertThat(backend.requests).hasSize(1);
        bus.advance(Duration.ofMillis(1));

        assertThat(work.caughtUp()).isCompleted();
        assertThat(home.caughtUp()).isCompleted();
        assertThat(failures()).hasSize(1);
    }

    @Test
    void aFetchThatTakesTooLongIsInterruptedAndItsLateAnswerDropped() {
        AtomicBoolean interrupted = new AtomicBoolean();

        SyncedCollection<String> todos = paging(cursor -> {
            if (fetches.get() > 1) {
                return List.of();
            }
            bus.advance(Duration.ofSeconds(30));
            interrupted.set(Thread.currentThread().isInterrupted());
            return List.of(entity("late", 1));
        });
        bus.advance(FIRST_RETRY);

        assertThat(interrupted).isTrue();
        assertFailedWith("TimeoutException", "PT30S");
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.size()).isZero();
    }

    @Test
    void theTimeoutIsForEachFetchAndNotForTheWaitBetweenThem() {
        backend.onRequest(request -> bus.advance(Duration.ofSeconds(29)));

        SyncedCollection<String> todos = start(backend.rows(1, 6).polling(Schedule.whenIdle(Duration.ofMinutes(7))));
        bus.advance(Duration.ofHours(1));

        assertThat(todos.size()).isEqualTo(6);
        assertThat(failures()).isEmpty();
    }

    @Test
    void aStreamThatIsSilentPastItsIdleLimitIsReopenedAndAnEmptyBatchIsAHeartbeat() {
        SyncedCollection<String> todos =
                start(SyncStrategy.oldToNew(source -> source.live(backend::subscribeAfter, MINUTE)));
        bus.advance(Duration.ofSeconds(59));
        backend.streams.get(0).emit(List.of());
        bus.advance(Duration.ofSeconds(59));
        assertThat(source(todos, "source").state()).isEqualTo(State.RUNNING);

        bus.advance(SECOND.plus(FIRST_RETRY));

        assertFailedWith("silent for PT1M");
        assertThat(backend.streams).extracting(stream -> stream.cancels.get()).containsExactly(1, 0);
    }

    @Test
    void aStreamThatTheBusHoldsBackIsNotIdle() {
        CompletableFuture<Void> unstuck = jamTheBus();
        backend.rows(1, 200);
        start(SyncStrategy.oldToNew(source -> source.live(backend::subscribeAfter, SECOND)));

        bus.advance(Duration.ofSeconds(20));

        assertThat(backend.streams).singleElement().matches(FakeStream::isOpen);
        unstuck.complete(null);
    }

    @Test
    void aStreamThatIgnoresDemandCannotFillTheHeap() {
        SyncedCollection<String> todos = start(backend.liveOnly());
        backend.holdTails(true);

        for (int i = 1; i <= 3000; i++) {
            backend.rows(i, i).streams.get(0).emit(List.of(entity("" + i, i)));
        }
        assertFailedWith("ignores demand");
        backend.holdTails(false);
        bus.advance(FIRST_RETRY);

        assertThat(todos.size()).isEqualTo(3000);
    }

    @Test
    void aKindOfKeyOtherThanTheStoredRowsIsRefusedByName() {
        start(SyncStrategy.custom(
                "tokens",
                state -> state == null
                        ? SyncStep.apply(List.of(entity("a", 1)), "next")
                        : SyncStep.apply(List.of(Entity.of("a", UpdateKey.of("2"), "text key")), "last")
                                .thenComplete()));

        assertFailedWith("Entity 'a'", "String", "Long");
    }

    @Test
    void halvesThatDisagreeOnTheKindOfKeyAreRefusedByName() {
        FakeBackend other = new FakeBackend(2).put(Entity.of("x", UpdateKey.of("1"), "text key"));
        start(SyncStrategy.bidirectional(
                older -> older.paginated(backend.rows(1, 100)::fetchBefore),
                newer -> newer.paginated(other::fetchAfter),
                tail -> tail.live(backend::subscribeAfter)));

        assertFailedWith("Entity 'x'", "String", "Long");
    }

    @Test
    void aSecondSubscriptionIsCancelledAndTheFirstGoesOn() {
        FakeStream<List<Entity<String>>> first = new FakeStream<>();
        FakeStream<List<Entity<String>>> second = new FakeStream<>();

        start(SyncStrategy.oldToNew(
                source -> source.<String>live(cursor -> (Flow.Publisher<List<Entity<String>>>) subscriber -> {
                    first.subscribe(subscriber);
                    second.subscribe(subscriber);
                })));

        assertThat(first.hasDemand()).isTrue();
        assertThat(second.cancels).hasValue(1);
    }

    @Test
    void aRequestThatWaitsForAThreadIsNotLateWhileTheQueueMoves() {
        engine = builder().requestThreads(1).build();
        backend.onRequest(request -> bus.advance(Duration.ofSeconds(20)));
        PartitionedCollection<String> byList = partitioned(backend.paginated());

        List<Partition<String>> lists =
                Stream.of("a", "b", "c", "d").map(byList::open).toList();
        bus.advance(MINUTE);

        assertThat(lists).allSatisfy(list -> assertThat(list.caughtUp()).isCompleted());
        assertThat(failures()).isEmpty();
    }

    @Test
    void aRequestBehindAStuckOneBlamesTheThreadsAndNotTheBackend() {
        engine = builder().requestThreads(1).fetchTimeout(MINUTE).build();
        backend.onRequest(request -> {
            backend.onRequest(next -> {});
            bus.advance(MINUTE);
        });
        PartitionedCollection<String> byList = partitioned(backend.paginated());

        Stream.of("stuck", "queued").forEach(byList::open);

        assertThat(failures())
                .extracting(each -> each.partition() + ": " + each.error())
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("stuck: ", "did not answer within PT1M"),
                        error -> assertThat(error).contains("queued: ", "threads have been stuck for PT1M"));
    }

    @Test
    void aShorterRetryAfterDoesNotCutALongerOneShort() {
        Stream.of("work", "home").forEach(partitioned(backend.liveOnly())::open);
        run();

        backend.streams.get(0).fail(new RetryAfterException(MINUTE));
        backend.streams.get(1).fail(new RetryAfterException(SECOND));
        bus.advance(MINUTE.minusMillis(1));

        assertThat(backend.streams).hasSize(2);
    }

    private SyncedCollection<String> paging(PageFetcher<String> fetcher) {
        PageFetcher<String> counted = cursor -> {
            fetches.incrementAndGet();
            return fetcher.fetch(cursor);
        };
        return start(SyncStrategy.oldToNew(source -> source.paginated(counted)));
    }
}
