package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointTest extends OnVirtualTime {
    @Test
    void aFailedWriteLeavesTheStateAtThePageBeforeAndNoEventForLaterOnes() {
        store.refuse("3");

        SyncedCollection<String> todos = start(backend.rows(1, 6).paginated());

        assertThat(backend.requests).contains("after 4@4");
        assertThat(source(todos, "source").cursor()).contains(entity("2", 2).cursor());
        assertThat(contents(todos)).containsOnlyKeys("1", "2");
        assertThat(changes()).containsExactly("+1 +2");
        assertFailedWith("disk full");

        store.heal();
        bus.advance(FIRST_RETRY);
        assertThat(changes()).containsExactly("+1 +2", "+3 +4", "+5 +6");
    }

    @Test
    void aCommitThatHappenedDespiteItsErrorIsStillPublishedOnce() {
        store.afterCommit = commit -> {
            if (!commit.events().isEmpty()) {
                store.heal();
                throw new IllegalStateException("connection lost while committing");
            }
        };

        SyncedItem<String> item = engine.singleItem("motd", String.class)
                .source(source -> source.once(() -> "hello"))
                .start();
        bus.advance(MINUTE);

        assertThat(item.caughtUp()).isCompleted();
        assertThat(changes()).containsExactly("+motd");
    }

    @Test
    void aWriterThatWasOvertakenCannotOverwriteTheNewerState() {
        FakeStream<List<Entity<String>>> stale = new FakeStream<>();
        SyncedCollection<String> todos = start(SyncStrategy.oldToNew(
                source -> source.live(cursor -> cursor == null ? stale : backend.subscribeAfter(cursor))));
        try (SyncEngine second = SyncEngine.builder(bus).store(store).build()) {
            second.collection("todos", String.class)
                    .strategy(backend.rows(1, 6).paginated())
                    .start();
            run();
        }

        stale.emit(List.of(entity("x", 1)));
        bus.advance(FIRST_RETRY);

        assertThat(todos.get("x")).isEmpty();
        assertThat(stale.cancels).hasValue(1);
        assertThat(backend.requests).endsWith("live 6@6");
        assertFailedWith("second engine");
    }

    @Test
    void changesAreStillPublishedAfterTheStoreHasGoneBack() {
        List<Commit> commits = new ArrayList<>();
        store.afterCommit = commits::add;
        SyncedCollection<String> todos = start(backend.rows(1, 1).liveOnly());
        List<Commit> backup = List.copyOf(commits);
        backend.rows(2, 3);
        run();

        store.real = SyncStore.inMemory();
        backup.forEach(store.real.partition(new PartitionId("todos", null), String.class)::commit);
        backend.rows(4, 4);
        bus.advance(MINUTE);

        assertThat(contents(todos)).isEqualTo(backend.contents());
        assertThat(changes()).containsExactly("+1", "+2", "+3", "+2 +3", "+4");
        assertThat(bus.published(BatchApplied.class))
                .extracting(BatchApplied::aggregateVersion)
                .containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aResyncRefillsAStoreThatHasGoneBackWhileTheBackendIsQuiet() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).oldToNew());
        store.real = SyncStore.inMemory();

        todos.resync();
        bus.advance(MINUTE);

        assertThat(contents(todos)).isEqualTo(backend.contents());
        assertThat(changes()).containsExactly("+1 +2", "+1 +2");
    }

    @Test
    void aStoreThatCannotBeReadIsReportedAndTriedAgain() {
        failStore();
        SyncedCollection<String> todos = start(backend.rows(1, 2).paginated());
        assertThat(todos.status().lastError()).get().asString().contains("database is down");
        assertThat(failures()).extracting(SyncFailed::source).containsExactly("store");
        assertThat(backend.requests).isEmpty();

        store.heal();
        bus.advance(FIRST_RETRY);

        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void aRowThatTheBackfillCannotWriteLeavesTheTailRunning() {
        store.refuse("2");
        SyncedCollection<String> todos = start(backend.rows(1, 6).newToOld());
        bus.advance(MINUTE);

        backend.rows(7, 7);
        run();

        assertThat(contents(todos)).containsOnlyKeys("3", "4", "5", "6", "7");
        assertThat(backend.streams).hasSize(1);
    }

    @Test
    void aStoreThatStaysDownIsTriedLessAndLessOften() {
        failStore();
        start(backend.paginated());

        bus.advance(Duration.ofSeconds(4));

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 3, 4, 5, 6);
    }

    @Test
    void aStoreThatCannotForgetEventsIsTriedLessAndLessOften() {
        start(backend.rows(1, 2).polling(Schedule.whenIdle(MINUTE)));
        store.beforeCall = method -> {
            if (method.equals("settle")) {
                throw new IllegalStateException("read-only");
            }
        };

        bus.advance(Duration.ofSeconds(4));

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 3, 4, 5);
        store.heal();
    }

    @Test
    void aStoreThatCannotRemoveRowsIsTriedLessAndLessOftenUntilItHasRecovered() {
        SyncedCollection<String> todos = start(backend.rows(1, 2).polling(Schedule.whenIdle(MINUTE)));
        backend.forget("1");
        store.beforeCommit = commit -> {
            if (!commit.removed().isEmpty()) {
                throw new IllegalStateException("disk full");
            }
        };

        todos.resync();
        bus.advance(Duration.ofSeconds(4));
        store.heal();
        bus.advance(MINUTE.multipliedBy(2));
        assertThat(contents(todos)).containsOnlyKeys("2");
        failStore();
        todos.resync();
        run();

        assertThat(failures()).extracting(SyncFailed::attempt).containsExactly(1, 2, 3, 4, 5, 6, 1);
        store.heal();
    }
}
