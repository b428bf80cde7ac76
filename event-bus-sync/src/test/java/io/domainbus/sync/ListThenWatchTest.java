package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backend whose pages show only the rows that exist, and whose log has every change. */
class ListThenWatchTest extends OnVirtualTime {
    private final NavigableMap<String, Entity<String>> rows = new TreeMap<>();
    private final List<Entity<String>> log = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();
    private final SyncStrategy<String> strategy = SyncStrategy.listThenWatch(this::list, this::watch);
    private Consumer<String> onList = token -> {};
    private int compacted;

    @Test
    void whatChangesDuringTheListingArrivesThroughTheWatch() {
        put("a", "b", "c", "d", "e");
        onList = token -> {
            if ("b".equals(token)) {
                delete("a");
                put("b", "e");
            }
        };

        SyncedCollection<String> todos = start(strategy);

        assertThat(requests).containsExactly("list null", "list b", "list d", "watch 5");
        assertEqual(todos);
    }

    @Test
    void aWatchThatEndsAndARestartResumeAtTheRevisionReached() {
        put("a");
        start(strategy);
        delete("a");
        put("b");
        bus.advance(MINUTE);
        requests.clear();
        put("c");

        SyncedCollection<String> todos = restart(strategy);

        assertThat(requests).containsExactly("watch 3");
        assertEqual(todos);
    }

    @Test
    void aRestartDuringTheListingKeepsItsFirstRevision() {
        put("a", "b", "c");
        onList = token -> {
            if (token != null) {
                throw new IllegalStateException("503");
            }
        };
        start(strategy);
        onList = token -> {};
        delete("a");
        requests.clear();

        assertEqual(restart(strategy));
        assertThat(requests).containsExactly("list b", "watch 3");
    }

    @Test
    void anExpiredRevisionListsAgainAndRemovesWhatIsGone() {
        put("a", "b");
        SyncedCollection<String> todos = start(strategy);
        delete("a");
        put("c");
        compacted = log.size();

        bus.advance(FIRST_RETRY);

        assertThat(changes()).containsExactly("+a +b", "+c", "-a");
        assertEqual(todos);
    }

    @Test
    void aReconciliationRepairsARestoreThatTheWatchCannotSee() {
        put("a", "b");
        SyncedCollection<String> todos = startReconciling(strategy, MINUTE);
        rows.remove("a");
        rows.put("b", Entity.of("b", "restored"));

        bus.advance(MINUTE);

        assertEqual(todos);
        assertThat(source(todos, "watch").token()).contains("2");
    }

    @Test
    void aListingWithoutARevisionIsRefused() {
        start(SyncStrategy.listThenWatch(token -> SyncPage.of(List.of(), null), this::watch));

        assertFailedWith("names no revision");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pagesBeforeAStreamDoNotMoveItsCursorPastADelete(boolean restarts) {
        backend.put(entity("a", 1)).put(entity("b", 2));
        SyncStrategy<String> pagesThenStream =
                SyncStrategy.oldToNew(source -> source.<String>paginated(cursor -> backend.fetchAfter(cursor).stream()
                                .filter(row -> !row.deleted())
                                .toList())
                        .then(source.live(backend::subscribeAfter)));
        SyncedCollection<String> todos = start(pagesThenStream);
        backend.streams.get(0).fail(new IllegalStateException("reset"));
        backend.put(tombstone("a", 3)).put(entity("c", 4));

        todos = restarts ? restart(pagesThenStream) : todos;
        bus.advance(FIRST_RETRY);

        assertThat(backend.requests).endsWith("after c@4", "live b@2");
        assertThat(changes()).containsExactly("+a +b", "+c", "-a");
        assertThat(todos.status().caughtUp()).isTrue();
    }

    private SyncPage<String> list(String token) {
        requests.add("list " + token);
        onList.accept(token);
        List<Entity<String>> rest =
                List.copyOf(rows.tailMap(token == null ? "" : token, false).values());
        boolean more = rest.size() > 2;
        return SyncPage.of(more ? rest.subList(0, 2) : rest, more ? rest.get(1).id() : null)
                .at("" + log.size());
    }

    /** Hangs up once it has nothing more, since a loop that waits would hold the test's only thread. */
    private void watch(String revision, LiveLoop.Sink<String> sink) throws InterruptedException {
        requests.add("watch " + revision);
        if (Integer.parseInt(revision) < compacted) {
            throw new CursorExpiredException();
        }
        for (int i = Integer.parseInt(revision); i < log.size(); i++) {
            sink.accept(SyncPage.of(List.of(log.get(i)), "" + (i + 1)));
        }
    }

    private void put(String... ids) {
        for (String id : ids) {
            rows.put(id, Entity.of(id, id + " at " + log.size()));
            log.add(rows.get(id));
        }
    }

    private void delete(String id) {
        rows.remove(id);
        log.add(Entity.tombstone(id));
    }

    private void assertEqual(SyncedCollection<String> todos) {
        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.page(null, 99)).containsExactlyElementsOf(rows.values());
    }
}
