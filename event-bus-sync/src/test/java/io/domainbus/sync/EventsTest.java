package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferPolicy;
import io.domainbus.InlineHandlerException;
import io.domainbus.SubscriptionOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest extends OnVirtualTime {
    private final List<BatchApplied> handled = new ArrayList<>();
    private final CompletableFuture<Void> unstuck = new CompletableFuture<>();

    @Test
    void anEventFollowsItsCommit() {
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(backend.liveOnly())
                .start();
        List<Optional<String>> seen = new ArrayList<>();
        bus.subscribe(
                BatchApplied.class,
                SubscriptionOptions.defaults().inline(),
                event -> seen.add(todos.get(event.upserted().get(0))));

        backend.rows(1, 1);
        run();

        assertThat(seen).containsExactly(Optional.of("1@1"));
    }

    @Test
    void theVersionCountsEventsAcrossRestartsAndReloads() {
        start(backend.rows(1, 4).paginated());
        SyncedCollection<String> todos = restart(backend.rows(5, 5).paginated());
        backend.forget("1");
        todos.resync();

        List<BatchApplied> events = bus.published(BatchApplied.class);

        assertThat(events).extracting(BatchApplied::aggregateVersion).containsExactly(1L, 2L, 3L, 4L);
        assertThat(events).allSatisfy(event -> {
            assertThat(event.aggregateId()).isEqualTo("todos");
            assertThat(event.collection()).isEqualTo("todos");
            assertThat(event.partition()).isNull();
            assertThat(event.metadata().occurredAt()).isEqualTo(bus.clock().instant());
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFullBusSlowsTheSyncAndRefusedEventsAreRepeatedInOrder(boolean durable) {
        store.durable = durable;
        subscribeStuck(BufferPolicy.bounded(1));
        SyncedCollection<String> todos = start(backend.rows(1, 1000).paginated());

        bus.advance(Duration.ofMinutes(10));
        assertThat(backend.requests).hasSizeLessThan(40);
        assertThat(todos.caughtUp()).isNotDone();
        unstuck.complete(null);
        bus.advance(Duration.ofMinutes(2));

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(handled)
                .extracting(BatchApplied::aggregateVersion)
                .isEqualTo(LongStream.rangeClosed(1, 500).boxed().toList());
        assertThat(failures().isEmpty())
                .as("only a call that waits for room is refused")
                .isEqualTo(durable);
    }

    @Test
    void aSubscriberThatChoseToDropDoesNotSlowASyncIntoMemory() {
        subscribeStuck(BufferPolicy.sliding(1));

        assertThat(start(backend.rows(1, 1000).paginated()).caughtUp()).isCompleted();
        unstuck.complete(null);
    }

    @Test
    void aDurableStoreKeepsAnEventUntilItIsSettled() {
        store.durable = true;
        subscribeStuck(BufferPolicy.bounded(100));
        start(backend.rows(1, 2).paginated());
        StoredPartition<String> stored = store.partition(new PartitionId("todos", null), String.class);

        bus.advance(MINUTE);
        assertThat(stored.unsettled()).isEqualTo(handled).hasSize(1);
        unstuck.complete(null);
        bus.advance(SECOND);

        assertThat(stored.unsettled()).isEmpty();
    }

    @Test
    void anEventThatWasNotSettledIsPublishedAgainByTheNextEngineAndASettledOneIsNot() {
        store.durable = true;
        subscribeStuck(BufferPolicy.bounded(100));
        start(backend.rows(1, 2).paginated());
        newEngine();
        unstuck.complete(null);

        start(backend.paginated());
        restart(backend.paginated());

        assertThat(handled).hasSize(2).containsOnly(handled.get(0));
    }

    @Test
    void unsettledEventsOfAPartitionThatIsNeverOpenedAgainArePublished() {
        store.durable = true;
        subscribeStuck(BufferPolicy.bounded(100));
        backend.rows(1, 2);
        partitioned(backend.paginated()).open("work");
        run();
        newEngine();
        unstuck.complete(null);
        store.beforeCall = method -> {
            store.heal();
            throw new IllegalStateException("database is down");
        };

        PartitionedCollection<String> byList = partitioned(backend.paginated());
        bus.advance(FIRST_RETRY);

        assertThat(handled).hasSize(2).containsOnly(handled.get(0));
        assertThat(store.unsettledPartitions("todos")).isEmpty();
        assertThat(byList.view("work").size()).isEqualTo(2);
        assertThat(backend.requests).isEmpty();
    }

    @Test
    void closingAPartitionWhileTheBusIsFullLosesNoEvent() {
        subscribeStuck(BufferPolicy.bounded(1));
        backend.rows(1, 1000);
        Partition<String> work = partitioned(backend.paginated()).open("work");
        run();

        work.close();
        bus.advance(MINUTE);
        unstuck.complete(null);
        bus.advance(MINUTE);

        assertThat(handled.stream().flatMap(event -> event.upserted().stream()))
                .hasSizeGreaterThan(10)
                .containsExactlyInAnyOrderElementsOf(contents(work).keySet());
    }

    @Test
    void aFailingInlineHandlerIsReportedAndCausesNoRepeat() {
        bus.subscribe(BatchApplied.class, SubscriptionOptions.defaults().inline(), event -> {
            throw new IllegalStateException("bug");
        });
        bus.subscribe(BatchApplied.class, handled::add);

        SyncedCollection<String> todos = start(backend.rows(1, 2).paginated());
        bus.advance(MINUTE);

        assertThat(handled).hasSize(1);
        assertThat(todos.status().lastError()).containsInstanceOf(InlineHandlerException.class);
    }

    @Test
    void aBatchWithTooManyIdsForOneStoredEventMakesSeveral() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        List<String> ids = IntStream.range(0, 20_000)
                .mapToObj(i -> new UUID(0, i).toString())
                .toList();

        stream.emit(ids.stream().map(id -> entity(id, 1)).toList());

        List<BatchApplied> events = bus.published(BatchApplied.class);
        assertThat(events).allSatisfy(event -> assertThat(event.upserted()).hasSizeLessThan(5000));
        assertThat(events.stream().flatMap(event -> event.upserted().stream())).isEqualTo(ids);
    }

    @Test
    void noTwoPartitionsShareAnAggregate() {
        assertThat(Stream.of(
                                new PartitionId("a/b", null),
                                new PartitionId("a", "b"),
                                new PartitionId("a%2Fb", null),
                                new PartitionId("a", ""),
                                new PartitionId("a", null))
                        .map(PartitionId::aggregateId))
                .doesNotHaveDuplicates();
    }

    @Test
    void deletedIdsCountTowardsTheSizeOfAnEventAndOneHugeIdIsOneEvent() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        String a = "a".repeat(200_000);
        String b = "b".repeat(100_000);
        String c = "c".repeat(100_000);

        stream.emit(List.of(entity(a, 1), entity(b, 1)));
        stream.emit(List.of(tombstone(b, 2), entity(c, 2)));

        assertThat(changes()).containsExactly("+" + a, "+" + b, "+" + c, "-" + b);
    }

    @Test
    void caughtUpWaitsForTheBacklogsLastEventAndForNoLaterOne() {
        store.durable = true;
        List<CompletableFuture<Void>> handling = new ArrayList<>();
        bus.subscribeAsync(BatchApplied.class, event -> {
            CompletableFuture<Void> done = new CompletableFuture<>();
            handling.add(done);
            return done;
        });
        SyncedCollection<String> todos = start(backend.rows(1, 2).oldToNew());
        backend.rows(3, 3);
        run();
        assertThat(todos.size()).isEqualTo(3);
        assertThat(todos.caughtUp()).isNotDone();
        assertThat(todos.status().caughtUp()).isFalse();

        handling.get(0).complete(null);
        run();

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.status().caughtUp()).isTrue();
        handling.get(1).complete(null);
    }

    @Test
    void refusalsAreCountedAndTheirNoticesHaveAnAggregateOfTheirOwn() {
        CompletableFuture<Void> jam = jamTheBus();
        start(backend.rows(1, 20).paginated());

        bus.advance(Duration.ofSeconds(100));

        assertThat(failures())
                .extracting(each -> each.aggregateId() + " " + each.aggregateVersion() + ": " + each.source() + " "
                        + each.attempt())
                .containsExactly(
                        "sync-failure:todos 1: bus 1", "sync-failure:todos 2: bus 2", "sync-failure:todos 3: bus 3");
        jam.complete(null);
    }

    @Test
    void theSearchForUnsettledEventsBacksOff() {
        failStore();
        partitioned(backend.paginated());

        bus.advance(Duration.ofSeconds(4));
        store.heal();
        bus.advance(MINUTE);

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 3, 4, 5, 6);
    }

    @Test
    void anEventThatIsUnderWayIsNotRepeatedWhenTheStoreComesBack() {
        store.durable = true;
        subscribeStuck(BufferPolicy.bounded(100));
        SyncedCollection<String> todos = start(backend.rows(1, 2).paginated());
        failStore();
        todos.resync();
        assertFailedWith("database is down");

        store.heal();
        bus.advance(FIRST_RETRY);
        unstuck.complete(null);
        run();

        assertThat(handled).hasSize(1);
    }

    private void subscribeStuck(BufferPolicy buffer) {
        bus.subscribeAsync(
                BatchApplied.class, SubscriptionOptions.named("index").buffer(buffer), event -> {
                    handled.add(event);
                    return unstuck;
                });
    }
}
