package io.domainbus.sync;

import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
    SyncEngine engine = SyncEngine.builder(bus).store(store).build();

    @AfterEach
    final void closeEngine() {
        engine.close();
        bus.close();
    }

    final SyncedCollection<String> start(SyncStrategy<String> strategy) {
        SyncedCollection<String> todos =
                engine.collection("todos", String.class).strategy(strategy).start();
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
        engine = SyncEngine.builder(bus).store(store).build();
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

    final List<SyncFailed> failures() {
        return bus.published(SyncFailed.class);
    }

    static SourceStatus source(SyncControl sync, String name) {
        return sync.status().source(name).orElseThrow();
    }

    static Map<String, String> contents(CollectionView<String> view) {
        return view.page(null, Integer.MAX_VALUE).stream().collect(Collectors.toMap(Entity::id, Entity::value));
    }
}
