package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A custom strategy for a backend with only "updated since" and an opaque page token. */
class CustomStrategyTest extends OnVirtualTime {
    record Page<T>(List<Entity<T>> entities, Instant servedAt, String nextToken) {}

    interface Api<T> {
        Page<T> list(Instant updatedSince, String pageToken) throws Exception;
    }

    /** A pass lists what has changed since the pass before began. The state is "since", or "since began token". */
    static <T> SyncStrategy<T> updatedSince(Api<T> api) {
        return SyncStrategy.custom("updated-since", state -> {
            String[] parts = (state == null ? Instant.EPOCH.toString() : state).split(" ", 3);
            boolean midPass = parts.length == 3;
            Page<T> page = api.list(Instant.parse(parts[0]), midPass ? parts[2] : null);
            Instant began = midPass ? Instant.parse(parts[1]) : page.servedAt();
            if (page.nextToken() != null) {
                return SyncStep.apply(page.entities(), parts[0] + " " + began + " " + page.nextToken());
            }
            String nextSince = began.minusSeconds(5).toString();
            return SyncStep.apply(page.entities(), nextSince).caughtUp().thenWait(Duration.ofMinutes(1));
        });
    }

    private final NavigableMap<String, Entity<String>> rows = new TreeMap<>();
    private final List<String> tokens = new ArrayList<>();
    private Consumer<String> onRequest = token -> {};

    /** Lists by id, not by time, so no page says how far the changes have been read. */
    private Page<String> list(Instant since, String token) {
        tokens.add(token);
        onRequest.accept(token);
        List<Entity<String>> rest =
                rows.tailMap(token == null ? "" : token.substring("after ".length()), false).values().stream()
                        .filter(row -> !row.updateKey().asInstant().isBefore(since))
                        .toList();
        List<Entity<String>> page = rest.subList(0, Math.min(2, rest.size()));
        return new Page<>(
                page,
                bus.clock().instant(),
                rest.size() > 2 ? "after " + page.get(1).id() : null);
    }

    @Test
    void aRestartResumesAtTheStoredToken() {
        write("a", "b", "c", "d", "e");
        onRequest = token -> {
            if ("after d".equals(token)) {
                throw new IllegalStateException("503");
            }
        };
        assertThat(start(updatedSince(this::list)).size()).isEqualTo(4);
        onRequest = token -> {};
        tokens.clear();

        SyncedCollection<String> todos = restart(updatedSince(this::list));

        assertThat(tokens).containsExactly("after d");
        assertThat(todos.size()).isEqualTo(5);
        assertThat(todos.caughtUp()).isCompleted();
    }

    @Test
    void aRowThatChangesBehindTheTokenComesWithTheNextPassAndTheOverlapCausesNoEvent() {
        write("a", "b", "c");
        onRequest = token -> {
            if (token != null) {
                onRequest = next -> {};
                bus.advance(Duration.ofSeconds(10));
                write("a");
                bus.advance(Duration.ofSeconds(10));
                write("d");
            }
        };

        SyncedCollection<String> todos = start(updatedSince(this::list));
        bus.advance(Duration.ofMinutes(5));

        assertThat(changes()).containsExactly("+a +b", "+c +d", "+a");
        assertThat(todos.page(null, 9)).containsExactlyElementsOf(rows.values());
    }

    @Test
    void anExpiredTokenReloadsAndRemovesWhatIsGone() {
        write("a", "b");
        SyncedCollection<String> todos = start(updatedSince(this::list));
        rows.remove("a");
        onRequest = token -> {
            onRequest = next -> {};
            throw new CursorExpiredException();
        };

        bus.advance(MINUTE);

        assertThat(contents(todos)).containsOnlyKeys("b");
    }

    @Test
    void aRowThatTheFirstListingOfAReloadMissesIsNotRemoved() {
        write("a", "b", "c");
        SyncedCollection<String> todos = start(updatedSince(this::list));
        Entity<String> hidden = rows.remove("a");
        onRequest = token -> onRequest = next -> rows.put("a", hidden);

        todos.resync();
        run();

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(deletions()).isEmpty();
    }

    @Test
    void theStatusShowsTheState() {
        SyncedCollection<String> todos = start(SyncStrategy.custom(
                "offsets",
                state -> SyncStep.<List<Entity<String>>>skip("offset 7").thenWait(MINUTE)));

        assertThat(source(todos, "source").token()).contains("offset 7");
    }

    @Test
    void tokensThatGoRoundInACircleAreAFailure() {
        start(updatedSince((since, token) -> new Page<>(List.of(), Instant.EPOCH, "x".equals(token) ? "y" : "x")));

        assertFailedWith("state repeats");
    }

    @Test
    void aStreamOfStepsCanCatchUpAndCompleteAndIsThenReleased() {
        FakeStream<SyncStep<List<Entity<String>>>> stream = new FakeStream<>();
        SyncedCollection<String> todos = start(SyncStrategy.customStream("watch", token -> stream));

        stream.emit(SyncStep.apply(List.of(entity("a", 1)), "t1").thenComplete());
        run();

        assertThat(todos.caughtUp()).isCompleted();
        assertThat(todos.size()).isEqualTo(1);
        assertThat(stream.cancels).hasValue(1);
    }

    @Test
    void tokensMayRepeatFromOnePassToTheNext() {
        start(SyncStrategy.custom("pages", state -> {
            int page = state == null ? 0 : Integer.parseInt(state);
            SyncStep<List<Entity<String>>> step = SyncStep.skip("" + (page + 1) % 3);
            return page == 2 ? step.thenWait(SECOND) : step;
        }));

        bus.advance(MINUTE);

        assertThat(failures()).isEmpty();
    }

    private void write(String... ids) {
        Instant now = bus.clock().instant();
        Stream.of(ids).forEach(id -> rows.put(id, Entity.of(id, UpdateKey.of(now), id + " at " + now)));
    }
}
