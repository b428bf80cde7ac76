package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pages with tokens, and entities without keys. */
class TokensTest extends OnVirtualTime {
    private final Map<String, SyncPage<String>> byToken = new HashMap<>();
    private final List<String> asked = new ArrayList<>();

    @Test
    void aTokenLeadsToTheNextPageAndAnEmptyPageWithOneIsNotTheEnd() {
        byToken.put(null, SyncPage.of(List.of(entity("b", 9)), "2"));
        byToken.put("2", SyncPage.bookmark("3"));
        byToken.put("3", SyncPage.of(List.of(entity("a", 1)), null));

        SyncedCollection<String> todos = start(SyncStrategy.oldToNew(source -> source.paginated(this::fetch)));

        assertThat(asked).containsExactly(null, "2", "3");
        assertThat(contents(todos)).containsOnlyKeys("a", "b");
        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void aPollWaitsAfterTheLastPageAndARestartResumesAtItsToken() {
        byToken.put(null, SyncPage.of(List.of(Entity.of("a", "one")), "delta 1").last(true));
        byToken.put("delta 1", SyncPage.<String>bookmark("delta 2").last(true));
        byToken.put("delta 2", SyncPage.bookmark("delta 2"));
        SyncStrategy<String> polling =
                SyncStrategy.oldToNew(source -> source.poll(this::fetch, Schedule.whenIdle(MINUTE)));
        start(polling);
        bus.advance(MINUTE);

        SyncedCollection<String> todos = restart(polling);

        assertThat(asked).containsExactly(null, "delta 1", "delta 2");
        assertThat(source(todos, "source").token()).contains("delta 2");
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(changes()).containsExactly("+a");
    }

    @Test
    void aPageOfACursorCanSayThatItIsTheLast() {
        backend.rows(1, 3);

        start(SyncStrategy.oldToNew(source -> source.paginated(cursor -> {
            List<Entity<String>> rows = backend.fetchAfter(cursor);
            return SyncPage.of(rows).last(rows.size() < 2);
        })));

        assertThat(backend.requests).containsExactly("after null", "after 2@2");
    }

    @Test
    void tokensThatGoRoundInACircleAreAFailure() {
        byToken.put(null, SyncPage.bookmark("x"));
        byToken.put("x", SyncPage.bookmark("y"));
        byToken.put("y", SyncPage.bookmark("x"));

        assertThat(start(SyncStrategy.oldToNew(source -> source.paginated(this::fetch)))
                        .caughtUp())
                .isNotDone();
        assertFailedWith("does not move the cursor");
    }

    @Test
    void aBookmarkOnAStreamIsWhereItIsReopened() {
        SyncedCollection<String> todos = start(backend.liveOnly());
        backend.holdTails(true);

        backend.streams.get(0).emit(SyncPage.bookmark("41"));
        backend.streams.get(0).emit(List.of(entity("a", 1)));
        backend.streams.get(0).fail(new IllegalStateException("reset"));
        bus.advance(FIRST_RETRY);

        assertThat(backend.requests).containsExactly("live null", "live a@1 (41)");
        assertThat(todos.size()).isOne();
    }

    @Test
    void aBackfillWithTokensAnchorsTheTailAtItsRevision() {
        byToken.put(null, SyncPage.of(List.of(Entity.of("b", "new")), "older").at("77"));
        byToken.put("older", SyncPage.of(List.of(Entity.of("a", "old")), null));
        List<String> opened = new ArrayList<>();

        SyncedCollection<String> todos = start(SyncStrategy.newToOld(
                backfill -> backfill.paginated(this::fetch),
                tail -> tail.live(cursor -> {
                    opened.add(cursor.token());
                    return new FakeStream<>();
                })));

        assertThat(opened).containsExactly("77");
        assertThat(todos.size()).isEqualTo(2);
    }

    @Test
    void withoutKeysTheOrderOfTheFeedWins() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = follow(stream);

        stream.emit(List.of(Entity.of("a", "z")));
        stream.emit(List.of(Entity.of("a", "z")));
        stream.emit(List.of(Entity.tombstone("a")));
        stream.emit(List.of(Entity.of("a", "back"), Entity.of("a", "again")));

        assertThat(changes()).containsExactly("+a", "-a", "+a");
        assertThat(todos.page(null, 9)).containsExactly(Entity.of("a", "again"));
    }

    @Test
    void withoutKeysABackfillNeverUndoesTheTail() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        byToken.put(null, SyncPage.of(List.of(Entity.of("c", "c")), "older"));
        SyncedCollection<String> todos = start(SyncStrategy.newToOld(
                backfill -> backfill.paginated(this::fetch), tail -> tail.live(cursor -> stream)));

        stream.emit(List.of(Entity.of("a", "edited"), Entity.tombstone("b")));
        byToken.put("older", SyncPage.of(List.of(Entity.of("b", "stale"), Entity.of("a", "stale")), null));
        bus.advance(FIRST_RETRY);

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(contents(todos)).isEqualTo(Map.of("a", "edited", "c", "c"));
    }

    @Test
    void entitiesWithAndWithoutKeysDoNotMix() {
        start(SyncStrategy.oldToNew(
                source -> source.paginated(cursor -> List.of(entity("a", 1), Entity.of("b", "b")))));

        assertFailedWith("Entity 'b' has no update key");
        assertThat(UpdateKey.decode(UpdateKey.NONE.encode())).isEqualTo(UpdateKey.NONE);
    }

    @Test
    void aHandlerCanHoldTheReadSideBeforeTheStart() {
        CollectionBuilder<String> collection = engine.collection("todos", String.class);
        CollectionView<String> view = collection.view();
        Map<String, String> seen = new HashMap<>();
        bus.subscribe(BatchApplied.class, event -> seen.putAll(view.getAll(event.upserted())));
        assertThat(view.size()).isZero();

        collection.strategy(backend.rows(1, 3).paginated()).start();
        run();

        assertThat(seen).isEqualTo(backend.contents());
    }

    @Test
    void partitionsAndItemsCanBeReadBeforeTheirStartToo() {
        partitioned(backend.rows(1, 3).paginated()).open("work");
        engine.singleItem("theme", String.class)
                .source(source -> source.once(() -> "dark"))
                .start();
        run();
        newEngine();

        assertThat(engine.collection("todos", String.class).view("work").size()).isEqualTo(3);
        assertThat(engine.singleItem("theme", String.class).get()).contains("dark");
    }

    private SyncPage<String> fetch(Cursor cursor) {
        String token = cursor == null ? null : cursor.token();
        asked.add(token);
        return byToken.get(token);
    }
}
