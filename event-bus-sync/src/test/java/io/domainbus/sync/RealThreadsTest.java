package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.EventBus;
import io.domainbus.vertx.VertxEventBus;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What virtual time cannot show: threads that block, and races. */
class RealThreadsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final EventBus bus = VertxEventBus.create();
    private final Semaphore hang = new Semaphore(0);
    private SyncEngine engine = SyncEngine.builder(bus).build();

    @AfterEach
    void close() {
        hang.release(1000);
        engine.close();
        bus.close();
    }

    @Test
    void aBackendThatHangsStarvesNoOtherCollection() {
        PartitionedCollection<String> stuck = engine.collection("stuck", String.class)
                .partitions(key -> hanging())
                .start();
        IntStream.range(0, 100).forEach(i -> stuck.open("list-" + i));

        SyncedCollection<String> healthy =
                start("healthy", new FakeBackend(10).rows(1, 100).paginated());

        assertThat(healthy.caughtUp()).succeedsWithin(PATIENCE);
    }

    @Test
    void requestsThatFindEveryThreadStuckSaySo() throws Exception {
        engine = SyncEngine.builder(bus)
                .requestThreads(1)
                .fetchTimeout(Duration.ofMillis(100))
                .retryDelay(Duration.ofMillis(10), Duration.ofMillis(10))
                .build();
        BlockingQueue<String> errors = new LinkedBlockingQueue<>();
        bus.subscribe(SyncFailed.class, event -> errors.add(event.error()));

        Partition<String> work = engine.collection("todos", String.class)
                .partitions(key -> hanging())
                .start()
                .open("work");

        while (!errors.take().contains("did not answer")) {
            assertThat(work.caughtUp()).isNotDone();
        }
        assertThat(errors.poll(1, MINUTES)).contains("request threads have been stuck");
        hang.release(1000);
        assertThat(work.caughtUp()).succeedsWithin(PATIENCE);
    }

    @Test
    void closingInterruptsAFetchAndEndsTheThreads() throws Exception {
        CompletableFuture<Thread> fetching = new CompletableFuture<>();
        start(
                "todos",
                SyncStrategy.oldToNew(source -> source.paginated(cursor -> {
                    fetching.complete(Thread.currentThread());
                    hang.acquire();
                    return List.of();
                })));
        Thread thread = fetching.get(1, MINUTES);

        engine.close();

        thread.join(PATIENCE.toMillis());
        assertThat(thread.isAlive()).isFalse();
    }

    @Test
    void aStreamThatBlocksItsThreadGivesItBackWhenItsPartitionCloses() throws Exception {
        engine = SyncEngine.builder(bus).requestThreads(1).build();
        CountDownLatch blocking = new CountDownLatch(1);
        FakeStream<List<Entity<String>>> stream = new FakeStream<>(asked -> {
            blocking.countDown();
            assertThatThrownBy(hang::acquire).isInstanceOf(InterruptedException.class);
        });
        PartitionedCollection<String> lists = engine.collection("todos", String.class)
                .partitions(key -> key.equals("blocks")
                        ? SyncStrategy.oldToNew(source -> source.live(cursor -> stream))
                        : new FakeBackend(1).paginated())
                .start();
        Partition<String> blocked = lists.open("blocks");
        assertThat(blocking.await(1, MINUTES)).isTrue();

        blocked.close();

        assertThat(lists.open("next").caughtUp()).succeedsWithin(PATIENCE);
    }

    @Test
    void aThousandLiveTailsShareAFewThreads() throws Exception {
        FakeBackend backend = new FakeBackend(10).rows(1, 1);
        Semaphore events = new Semaphore(0);
        bus.subscribe(BatchApplied.class, event -> events.release());
        PartitionedCollection<String> lists = engine.collection("thousand", String.class)
                .partitions(key -> backend.newToOld())
                .start();
        IntStream.range(0, 1000).forEach(i -> lists.open("list-" + i));
        assertThat(events.tryAcquire(1000, 1, MINUTES)).isTrue();

        backend.rows(2, 2);

        assertThat(events.tryAcquire(1000, 1, MINUTES)).isTrue();
        assertThat(Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().contains("thousand")))
                .hasSizeBetween(2, 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "newToOld", "bidirectional"})
    void opensClosesResyncsAndWritesThatRaceEndInTheBackendsRows(String strategy) throws Exception {
        FakeBackend backend = new FakeBackend(7).rows(1, 300);
        Set<String> index = ConcurrentHashMap.newKeySet();
        List<SyncFailed> failures = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> lastRow = new CompletableFuture<>();
        bus.subscribe(SyncFailed.class, failures::add);
        bus.subscribe(BatchApplied.class, event -> {
            index.addAll(event.upserted());
            event.deleted().forEach(index::remove);
            if (index.contains("last")) {
                lastRow.complete(null);
            }
        });
        PartitionedCollection<String> lists = engine.collection("todos", String.class)
                .partitions(key -> backend.strategy(strategy))
                .start();
        AtomicLong keys = new AtomicLong(300);

        List<CompletableFuture<Void>> users = IntStream.range(0, 3)
                .mapToObj(seed -> CompletableFuture.runAsync(
                        () -> churn(lists, backend, keys, new Random(seed)), task -> new Thread(task).start()))
                .toList();
        users.forEach(user -> assertThat(user).succeedsWithin(PATIENCE));
        Partition<String> work = lists.open("work");
        assertThat(work.caughtUp()).succeedsWithin(PATIENCE);
        backend.put(entity("last", keys.incrementAndGet()));
        lastRow.get(1, MINUTES);
        engine.close();
        bus.close();

        assertThat(OnVirtualTime.contents(work)).isEqualTo(backend.contents());
        assertThat(index).isEqualTo(backend.contents().keySet());
        assertThat(failures).isEmpty();
    }

    @Test
    void anEngineWhoseBusClosedFirstStillReleasesItsStreams() throws Exception {
        FakeBackend backend = new FakeBackend(10).rows(1, 1);
        CountDownLatch applied = new CountDownLatch(1);
        bus.subscribe(BatchApplied.class, event -> applied.countDown());
        start("todos", backend.liveOnly());
        assertThat(applied.await(1, MINUTES)).isTrue();

        bus.close();
        engine.close();

        assertThat(backend.streams.get(0).cancels).hasValue(1);
    }

    private static void churn(
            PartitionedCollection<String> lists, FakeBackend backend, AtomicLong keys, Random random) {
        for (int round = 0; round < 150; round++) {
            try (Partition<String> work = lists.open("work")) {
                String id = "" + random.nextInt(400);
                boolean delete = random.nextInt(4) == 0;
                backend.atomically(
                        () -> backend.put(Entity.of(id, UpdateKey.of(keys.incrementAndGet()), "v" + keys, delete)));
                if (random.nextInt(20) == 0) {
                    work.resync();
                }
                if (random.nextInt(5) == 0) {
                    work.caughtUp().toCompletableFuture().join();
                }
            }
        }
    }

    private SyncStrategy<String> hanging() {
        return SyncStrategy.oldToNew(source -> source.paginated(cursor -> {
            hang.acquireUninterruptibly();
            return List.of();
        }));
    }

    private SyncedCollection<String> start(String name, SyncStrategy<String> strategy) {
        return engine.collection(name, String.class).strategy(strategy).start();
    }
}
