package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How far the sync reads ahead, and how little it asks of the store. */
class EconomyTest extends OnVirtualTime {
    private final List<String> calls = new ArrayList<>();

    @Test
    void readingAheadWidensForSmallPagesAndNarrowsForLargeOnes() {
        AtomicInteger fetched = new AtomicInteger();
        List<Long> ahead = new ArrayList<>();
        List<Integer> groups = new ArrayList<>();
        store.afterCommit = commit -> {
            if (!commit.events().isEmpty()) {
                ahead.add(fetched.get() - commit.events().get(0).aggregateVersion() + 1);
                groups.add(commit.events().size());
            }
        };

        start(SyncStrategy.oldToNew(source -> source.paginated(cursor -> {
            int page = fetched.incrementAndGet();
            return SyncPage.of(batch(page, page <= 200 ? 1 : page <= 260 ? 1000 : 0));
        })));

        assertThat(ahead).startsWith(4L).contains(32L).allMatch(pages -> pages <= 32);
        assertThat(ahead.subList(ahead.size() - 5, ahead.size())).allMatch(pages -> pages <= 4);
        assertThat(groups).startsWith(2).contains(16).allMatch(pages -> pages <= 16);
    }

    @Test
    void aStreamsDemandWidensAndNarrowsLikewise() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        assertThat(stream.demand).hasValue(4);

        IntStream.rangeClosed(1, 200).forEach(i -> emit(stream, batch(i, 1)));
        assertThat(stream.demand).hasValue(32);

        IntStream.rangeClosed(201, 230).forEach(i -> emit(stream, batch(i, 1000)));
        assertThat(stream.demand).hasValue(4);
        assertThat(failures()).isEmpty();
    }

    @Test
    void aFirstLoadLooksRowsUpOnceAndSettlesItsEventsOnce() {
        store.beforeCall = calls::add;

        start(backend.rows(1, 100).paginated());
        assertThat(calls).doesNotContain("settle");
        bus.advance(MINUTE);
        engine.close();

        assertThat(calls).containsOnlyOnce("find", "settle");
    }

    @Test
    void aBatchThatIsDeliveredAgainWritesNothing() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        emit(stream, batch(1, 3));
        store.afterCommit = commit -> calls.add("commit");

        emit(stream, batch(1, 3));

        assertThat(calls).isEmpty();
    }

    private void emit(FakeStream<List<Entity<String>>> stream, List<Entity<String>> batch) {
        stream.emit(batch);
        run();
    }

    private static List<Entity<String>> batch(int key, int size) {
        return IntStream.range(0, size).mapToObj(i -> entity("" + i, key)).toList();
    }
}
