package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusScheduler;
import io.domainbus.testkit.TestEventBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A backend that keeps changing and failing, a store that outlives processes, and one process after another. The seed
 * decides everything, the order of tasks included. A step is a task, a request, a call of the store, or a commit's end.
 */
final class Simulation {
    enum Ending {
        KILLED,
        CLOSED
    }

    private static final int IDS = 30;

    /** Greater ids are never deleted, so an event that deletes one is wrong at any time. */
    private static final int DELETABLE_IDS = 15;

    private static final int CHANGES_PER_LIFE = 25;

    private final String strategy;
    private final boolean reconciles;
    private final Random random;
    private final FakeBackend backend = new FakeBackend(3);
    private final FaultyStore store = new FaultyStore();
    private final Set<String> index = new HashSet<>();
    private final Map<String, String> projection = new HashMap<>();
    private final Map<Long, BatchApplied> handled = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();
    private String story;
    private long key;
    private int lastId;

    Simulation(String strategy, int seed) {
        this.strategy = strategy;
        this.reconciles = seed % 3 == 0 && !strategy.equals("live");
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.story = strategy + ", seed " + seed;
        store.durable = true;
        if (seed % 5 == 2) {
            startWithABulkImport();
        } else if (seed % 5 != 0) {
            IntStream.range(0, 40).forEach(i -> change());
        }
    }

    /** Runs a process in bad weather, and returns whether it lived to see that step. */
    boolean liveUntil(int lastStep, Ending ending) {
        story += ", " + ending + " at step " + lastStep;
        Life life = new Life(lastStep, ending, CHANGES_PER_LIFE);
        while (life.changesLeft > 0 && !life.isOver()) {
            life.stir();
            life.bus.advance(Duration.ofMillis(random.nextInt(60)));
        }
        boolean reached = life.isOver();
        life.end();
        for (int i = random.nextInt(6); i > 0; i--) {
            change();
        }
        return reached;
    }

    void recoverAndVerify() {
        backend.holdTails(false);
        Life life = new Life(Integer.MAX_VALUE, Ending.CLOSED, 0);
        life.bus.advance(Duration.ofSeconds(3));

        Map<String, String> truth = backend.contents();
        assertThat(faults).as(story).isEmpty();
        assertThat(OnVirtualTime.contents(life.todos)).as(story).isEqualTo(truth);
        assertThat(life.todos.size()).as(story).isEqualTo(truth.size());
        assertThat(index).as(story).isEqualTo(truth.keySet());
        assertThat(projection).as(story).isEqualTo(truth);
        assertThat(List.copyOf(handled.keySet()))
                .as(story)
                .isEqualTo(LongStream.rangeClosed(1, stored().checkpoint().eventVersion())
                        .boxed()
                        .toList());
        assertThat(life.todos.status().caughtUp()).as(story).isEqualTo(!strategy.equals("live"));
        life.end();
        assertThat(stored().unsettled()).as(story).isEmpty();
        assertThat(backend.streams).as(story).allMatch(stream -> !stream.isOpen() && stream.cancels.get() <= 1);
    }

    /** One key for many pages of rows, which never change again. */
    private void startWithABulkImport() {
        IntStream.rangeClosed(IDS + 1, 3 * IDS).forEach(id -> backend.put(entity("" + id, key)));
        key++;
    }

    /** A change may share the last one's key if it comes after it in the backend's order. */
    private void change() {
        int id = 1 + random.nextInt(IDS);
        key += id > lastId && random.nextInt(4) > 0 ? 0 : 1;
        lastId = id;
        if (reconciles && id <= DELETABLE_IDS && random.nextInt(4) == 0) {
            backend.forget("" + id);
            return;
        }
        backend.put(id <= DELETABLE_IDS && random.nextInt(3) == 0 ? tombstone("" + id, key) : entity("" + id, key));
    }

    private void handle(BatchApplied event) {
        BatchApplied earlier = handled.putIfAbsent(event.aggregateVersion(), event);
        if (earlier != null && !earlier.equals(event)) {
            faults.add("Two events share a version: " + earlier + " and " + event);
        }
        if (event.deleted().stream().anyMatch(id -> Integer.parseInt(id) > DELETABLE_IDS)) {
            faults.add("A row that only moved was removed: " + event);
        }
        index.addAll(event.upserted());
        event.deleted().forEach(index::remove);
        projection.putAll(new StoreView<>(stored()).getAll(event.upserted()));
        event.deleted().forEach(projection::remove);
    }

    private StoredPartition<String> stored() {
        return store.real.partition(new PartitionId("todos", null), String.class);
    }

    /** One process. Once it is killed, it reaches neither the store nor the index again. */
    private final class Life {
        final TestEventBus bus = TestEventBus.create();
        final SyncEngine engine;
        final SyncedCollection<String> todos;
        final Ending ending;
        int stepsLeft;
        int changesLeft;

        Life(int steps, Ending ending, int changes) {
            this.stepsLeft = steps;
            this.ending = ending;
            this.changesLeft = changes;
            BusScheduler shuffled = new ShuffledScheduler(bus.scheduler(), random, () -> stepsLeft--);
            bus.subscribeAsync(BatchApplied.class, event -> {
                CompletableFuture<Void> done = new CompletableFuture<>();
                bus.scheduler().schedule(Duration.ofMillis(random.nextInt(10)), () -> {
                    if (!isDead()) {
                        handle(event);
                    }
                    done.complete(null);
                });
                return done;
            });
            store.beforeCall = method -> step(40, new IllegalStateException("The store failed"));
            store.afterCommit = commit -> step(40, new IllegalStateException("The commit's answer was lost"));
            backend.onRequest(request -> {
                step(12, new IllegalStateException("The backend failed"));
                if (changesLeft > 0 && random.nextInt(3) == 0) {
                    changesLeft--;
                    change();
                }
            });
            engine = SyncEngine.builder(bus)
                    .store(store)
                    .scheduler(shuffled)
                    .retryDelay(ShuffledScheduler.TICK, ShuffledScheduler.TICK)
                    .build();
            var whole = engine.collection("todos", String.class).strategy(backend.strategy(strategy));
            todos = (reconciles ? whole.reconcileEvery(Duration.ofMillis(changes > 0 ? 50 : 500)) : whole).start();
        }

        boolean isOver() {
            return stepsLeft <= 0;
        }

        void stir() {
            changesLeft--;
            change();
            int luck = random.nextInt(24);
            if (luck == 0) {
                todos.resync();
            } else if (luck < 4) {
                RuntimeException error = luck == 1 ? new CursorExpiredException() : new IllegalStateException("Reset");
                backend.streams.stream().filter(FakeStream::isOpen).toList().forEach(stream -> stream.fail(error));
            } else if (luck < 10) {
                backend.holdTails(luck < 6);
            } else if (luck < 20) {
                todos.pollNow();
            }
        }

        void end() {
            stepsLeft = 0;
            engine.close();
            bus.close();
        }

        private boolean isDead() {
            return isOver() && ending == Ending.KILLED;
        }

        private void step(int odds, RuntimeException failure) {
            stepsLeft--;
            if (isDead() || (changesLeft > 0 && random.nextInt(odds) == 0)) {
                throw failure;
            }
        }
    }
}
