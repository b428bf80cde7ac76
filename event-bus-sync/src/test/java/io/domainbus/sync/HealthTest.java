package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.Health;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the bus's health says of synced collections. */
class HealthTest extends OnVirtualTime {

    @Test
    void aCollectionWhosePagesHaveEndedIsWellUntilItGoesWithItsEngine() {
        Instant start = bus.scheduler().clock().instant();
        start(backend.rows(1, 3).paginated());

        assertThat(reasonsAfterAMinute()).isEmpty();
        assertThat(todos().kind()).isEqualTo(Health.OfSource.Kind.COLLECTION);
        assertThat(todos().lastHeard()).contains(start);
        engine.close();
        assertThat(bus.health().sources()).isEmpty();
    }

    @Test
    void aBackendThatKeepsFailingIsOutOfTouchUntilItAnswers() {
        failRequests(request -> true);
        start(backend.rows(1, 3).paginated());

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("'todos' is out of date", "503");
        failRequests(request -> false);
        bus.advance(MINUTE.multipliedBy(2));
        assertThat(todos().isWell()).isTrue();
    }

    @Test
    void aQuietStreamIsWellAndOneThatHasEndedIsNot() {
        FakeStream<List<Entity<String>>> stream = new FakeStream<>();
        follow(stream);
        assertThat(reasonsAfterAMinute()).isEmpty();

        stream.complete();

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("its stream has ended");
    }

    @Test
    void aStoreThatIsDownIsNamed() {
        failStore();
        start(backend.rows(1, 3).paginated());

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("database is down");
    }

    @Test
    void partitionsAreSummedUp() {
        failRequests(request -> true);
        PartitionedCollection<String> todos = partitioned(backend.rows(1, 3).paginated());
        List.of("a", "b", "c").forEach(todos::open);

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("503", "2 more of its partitions");
    }

    @Test
    void aPartitionThatWaitsBehindItsEarlierOpeningIsOutOfTouch() {
        PartitionedCollection<String> todos = partitioned(backend.rows(1, 3).paginated());
        Partition<String> earlier = todos.open("work");
        run();
        failStore();
        earlier.close();
        todos.open("work");

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("'todos/work'", "its store");
        store.heal();
        bus.advance(MINUTE);
        assertThat(todos().isWell()).isTrue();
    }

    @Test
    void aFullBusThatHoldsItBackIsNamed() {
        CompletableFuture<Void> unstuck = jamTheBus();
        start(backend.rows(1, 5_000).paginated());

        assertThat(reasonsAfterAMinute()).singleElement().asString().contains("bus");
        unstuck.complete(null);
        bus.advance(MINUTE.multipliedBy(2));
        assertThat(todos().isWell()).isTrue();
    }

    private List<String> reasonsAfterAMinute() {
        run();
        assertThat(todos().isWell()).isTrue();
        bus.advance(MINUTE);
        return todos().problems().stream().map(Health.Problem::reason).toList();
    }

    private Health.OfSource todos() {
        return bus.health().sources().get(0);
    }
}
