package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A backend that lists what was updated since some time, in pages that are cut by offset. */
class UpdatedSinceTest extends OnVirtualTime {
    private static final Duration OVERLAP = Duration.ofSeconds(5);

    enum Order {
        OLDEST_FIRST,
        NEWEST_FIRST,
        BY_ID
    }

    private final Map<String, Entity<String>> rows = new HashMap<>();
    private final List<String> tokens = new ArrayList<>();
    private final SyncStrategy<String> strategy =
            SyncStrategy.updatedSince(this::list, OVERLAP, Schedule.whenIdle(SECOND));
    private Order order = Order.OLDEST_FIRST;
    private Consumer<String> onRequest = token -> {};
    private Duration skew = Duration.ZERO;
    private int pageSize = 3;
    private int listed;
    private int writes;

    @ParameterizedTest
    @EnumSource(Order.class)
    void anEditBetweenTwoPagesHidesNoRow(Order pageOrder) {
        order = pageOrder;
        addOldRows(10);
        betweenPages(() -> write("r0", Duration.ZERO));

        SyncedCollection<String> todos = start(strategy);
        assertThat(todos.size()).isEqualTo(10);
        bus.advance(SECOND);

        assertEqual(todos);
    }

    @ParameterizedTest
    @EnumSource(Order.class)
    void aReloadRemovesOnlyWhatIsGoneThoughRowsMoveBetweenItsPages(Order pageOrder) {
        order = pageOrder;
        addOldRows(10);
        SyncedCollection<String> todos = start(strategy);
        rows.remove("r5");
        betweenPages(() -> write("r0", Duration.ZERO));

        todos.resync();
        bus.advance(SECOND);

        assertThat(deletions()).containsExactly("r5");
        assertEqual(todos);
    }

    @Test
    void aHardDeleteBetweenTwoPagesHidesNoRow() {
        addOldRows(10);
        betweenPages(() -> rows.remove("r0"));

        assertThat(contents(start(strategy))).containsKeys(rows.keySet().toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(ints = {-3600, 0, 3600})
    void aLateCommitArrivesEvenOverANewerTimestampAndWhateverTheBackendsClock(int skewSeconds) {
        skew = Duration.ofSeconds(skewSeconds);
        write("a", Duration.ZERO);
        SyncedCollection<String> todos = start(strategy);
        bus.advance(MINUTE);
        write("a", Duration.ZERO);
        bus.advance(SECOND);

        write("a", Duration.ofSeconds(3));
        write("b", Duration.ofSeconds(4));
        bus.advance(SECOND);

        assertEqual(todos);
    }

    @Test
    void ourClockRunningAheadHidesNeitherALaterWriteNorALateCommit() {
        write("a", Duration.ZERO);
        SyncedCollection<String> todos = start(strategy);
        bus.advance(MINUTE.multipliedBy(3));
        skew = MINUTE.multipliedBy(-2);

        write("b", Duration.ZERO);
        bus.advance(SECOND);
        assertEqual(todos);
        write("late", Duration.ofSeconds(3));
        bus.advance(SECOND);

        assertEqual(todos);
    }

    @Test
    void aTimestampFromTheFutureHidesNoLaterWrite() {
        write("future", Duration.ofDays(-365));
        SyncedCollection<String> todos = start(strategy);
        bus.advance(MINUTE);

        write("a", Duration.ZERO);
        bus.advance(SECOND);

        assertEqual(todos);
    }

    @Test
    void aBulkImportWithOneTimestampIsReadAndThenLeftBehind() {
        IntStream.range(0, 20).forEach(i -> write("r" + i, Duration.ofDays(1)));
        SyncedCollection<String> todos = start(strategy);
        bus.advance(MINUTE);
        tokens.clear();
        listed = 0;

        bus.advance(MINUTE);

        assertEqual(todos);
        assertThat(tokens).as("one request a poll").hasSize(60);
        assertThat(listed).isZero();
        assertThat(changes()).hasSize(7);
    }

    @Test
    void aQuietBackendIsReadTwiceAndARestartResumesAtTheStoredPage() {
        addOldRows(7);
        onRequest = token -> {
            if ("6".equals(token)) {
                throw new IllegalStateException("503");
            }
        };
        start(strategy);
        onRequest = token -> {};
        tokens.clear();

        assertEqual(restart(strategy));
        assertThat(tokens).containsExactly("6", null, "3", "6");
    }

    @Test
    void keysThatAreNoInstantsAndTokensThatRepeatAreFailures() {
        engine.collection("numbers", String.class)
                .strategy(SyncStrategy.updatedSince((since, token) -> SyncPage.of(List.of(entity("a", 1)), null)))
                .start();
        start(SyncStrategy.updatedSince((since, token) -> SyncPage.bookmark("again")));

        assertThat(failures())
                .extracting(SyncFailed::error)
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("Entity 'a'", "Instant"),
                        error -> assertThat(error).contains("token 'again' repeats"));
    }

    /** One request in two meets an edit, an insert or a hard delete, and one in twenty fails. */
    @ParameterizedTest
    @EnumSource(Order.class)
    void underSteadyWritesItCatchesUpRemovesNoLiveRowAndEndsEqual(Order pageOrder) {
        order = pageOrder;
        pageSize = 20;
        for (int seed = 1; seed <= 10 * Integer.getInteger("domainbus.seeds", 1); seed++) {
            Random random = new Random(seed * 7919L);
            rows.clear();
            addOldRows(300);
            Set<String> dropped = new HashSet<>();
            onRequest = token -> {
                String id = "r" + random.nextInt(330);
                int luck = random.nextInt(20);
                if (luck == 0) {
                    throw new IllegalStateException("503");
                } else if (luck < 3) {
                    dropped.add(id);
                    rows.remove(id);
                } else if (luck < 11) {
                    write(id, Duration.ofMillis(random.nextInt(2000)));
                }
            };
            bus.clearPublished();
            try (SyncEngine own = SyncEngine.builder(bus).build()) {
                SyncedCollection<String> todos = own.collection("todos", String.class)
                        .strategy(strategy)
                        .reconcileEvery(Duration.ofSeconds(20))
                        .start();
                bus.advance(MINUTE);
                assertThat(todos.caughtUp()).as("seed %d", seed).isCompleted();
                onRequest = token -> {};
                bus.advance(MINUTE);

                assertThat(deletions()).as("seed %d", seed).isSubsetOf(dropped);
                assertEqual(todos);
            }
        }
    }

    private SyncPage<String> list(Instant since, String token) {
        tokens.add(token);
        onRequest.accept(token);
        Comparator<Entity<String>> byId = Comparator.comparing(Entity::id);
        Comparator<Entity<String>> byTime =
                Comparator.comparing(Entity<String>::updateKey).thenComparing(byId);
        List<Entity<String>> all = rows.values().stream()
                .filter(row -> row.updateKey().asInstant().isAfter(since))
                .sorted(order == Order.BY_ID ? byId : order == Order.OLDEST_FIRST ? byTime : byTime.reversed())
                .toList();
        int from = Math.min(all.size(), token == null ? 0 : Integer.parseInt(token));
        int to = Math.min(all.size(), from + pageSize);
        listed += to - from;
        return SyncPage.of(all.subList(from, to), to < all.size() ? "" + to : null);
    }

    private void betweenPages(Runnable once) {
        onRequest = token -> {
            if (token != null) {
                onRequest = next -> {};
                once.run();
            }
        };
    }

    private void addOldRows(int count) {
        IntStream.range(0, count).forEach(i -> write("r" + i, Duration.ofMinutes(1000 - i)));
    }

    private void write(String id, Duration age) {
        rows.put(id, Entity.of(id, UpdateKey.of(bus.clock().instant().plus(skew).minus(age)), "write " + ++writes));
    }

    private void assertEqual(SyncedCollection<String> todos) {
        assertThat(todos.status().caughtUp()).isTrue();
        assertThat(todos.page(null, 999)).containsExactlyInAnyOrderElementsOf(rows.values());
    }
}
