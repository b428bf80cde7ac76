package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** What the tests on the test bus share: an engine that can be restarted on one store, and a backend with pages of two. */
abstract class OnVirtualTime {
    static final Duration SECOND = Duration.ofSeconds(1);
    static final Duration MINUTE = Duration.ofMinutes(1);

    /** Past the first back-off, jitter included, and short of the second. */
    static final Duration FIRST_RETRY = Duration.ofMillis(1200);

    final TestEventBus bus = TestEventBus.create();
    final FaultyStore store = new FaultyStore();
    final FakeBackend backend = new FakeBackend(2);
    final WatchedScheduler scheduler = new WatchedScheduler(bus.scheduler());
    SyncEngine engine = builder().build();

    @AfterEach
    final void closingLeavesNoTimerAndNoThread() {
        engine.close();
        assertThat(scheduler.timers).as("timers").isEmpty();
        assertThat(scheduler.pools).as("pools").isEmpty();
        bus.close();
    }

    final SyncEngine.Builder builder() {
        return SyncEngine.builder(bus).store(store).scheduler(scheduler);
    }

    final PartitionedCollection<String> partitioned(SyncStrategy<String> strategy) {
        return engine.collection("todos", String.class)
                .partitions(key -> strategy)
                .start();
    }

    /** Subscribes with room for one event, and handles none until the result is completed. */
    final CompletableFuture<Void> jamTheBus() {
        CompletableFuture<Void> unstuck = new CompletableFuture<>();
        bus.subscribeAsync(
                BatchApplied.class,
                SubscriptionOptions.named("index").buffer(BufferPolicy.bounded(1)),
                event -> unstuck);
        return unstuck;
    }

    final void failStore() {
        store.beforeCall = method -> {
            throw new IllegalStateException("database is down");
        };
    }

    final SyncedCollection<String> start(SyncStrategy<String> strategy) {
        SyncedCollection<String> todos =
                engine.collection("todos", String.class).strategy(strategy).start();
        run();
        return todos;
    }

    final SyncedCollection<String> startReconciling(SyncStrategy<String> strategy, Duration period) {
        SyncedCollection<String> todos = engine.collection("todos", String.class)
                .strategy(strategy)
                .reconcileEvery(period)
                .start();
        run();
        return todos;
    }

    final SyncedCollection<String> restart(SyncStrategy<String> strategy) {
        newEngine();
        return start(strategy);
    }

    final void newEngine() {
        engine.close();
        store.heal();
        backend.onRequest(request -> {});
        backend.requests.clear();
        engine = builder().build();
    }

    /** Starts a collection that is fed by the returned stream. */
    final SyncedCollection<String> follow(FakeStream<List<Entity<String>>> stream) {
        return start(SyncStrategy.oldToNew(source -> source.live(cursor -> stream)));
    }

    final void run() {
        bus.advance(Duration.ZERO);
    }

    final void failRequests(Predicate<String> which) {
        backend.onRequest(request -> {
            if (which.test(request)) {
                throw new IllegalStateException("503");
            }
        });
    }

    /** Returns the events so far, as "+a +b -c". */
    final List<String> changes() {
        return bus.published(BatchApplied.class).stream()
                .map(event -> Stream.concat(
                                event.upserted().stream().map(id -> "+" + id),
                                event.deleted().stream().map(id -> "-" + id))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    final List<String> deletions() {
        return bus.published(BatchApplied.class).stream()
                .flatMap(event -> event.deleted().stream())
                .toList();
    }

    final List<SyncFailed> failures() {
        return bus.published(SyncFailed.class);
    }

    /** Asserts that there was one failure, whose message has these phrases. */
    final void assertFailedWith(String... phrases) {
        assertThat(failures())
                .singleElement()
                .extracting(SyncFailed::error)
                .asString()
                .contains(phrases);
    }

    static SourceStatus source(SyncControl sync, String name) {
        return sync.status().source(name).orElseThrow();
    }

    static Map<String, String> contents(CollectionView<String> view) {
        return view.page(null, Integer.MAX_VALUE).stream().collect(Collectors.toMap(Entity::id, Entity::value));
    }
}
