package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class PartitionsTest extends OnVirtualTime {
    private final FakeBackend home = new FakeBackend(2);
    private final PartitionedCollection<String> byList = engine.collection("todos", String.class)
            .partitions(key -> switch (key) {
                case "work" -> backend.oldToNew();
                case "home" -> home.newToOld();
                default -> throw new IllegalArgumentException("No list is named " + key);
            })
            .start();

    @Test
    void theFirstOpenStartsAPartitionAndTheLastCloseCancelsItsStreams() {
        Partition<String> first = open("work");
        Partition<String> second = open("work");

        first.close();
        first.close();
        run();
        assertThat(backend.streams).singleElement().matches(FakeStream::isOpen);
        second.close();
        assertThat(backend.streams.get(0).cancels).hasValue(1);
        bus.advance(MINUTE);

        assertThat(backend.streams)
                .singleElement()
                .satisfies(stream -> assertThat(stream.cancels).hasValue(1));
    }

    @Test
    void rowsAndStateRemainForTheNextTime() {
        backend.rows(1, 2);
        open("work").close();
        backend.rows(3, 3).requests.clear();
        assertThat(contents(byList.view("work"))).containsOnlyKeys("1", "2");
        run();
        assertThat(backend.requests).isEmpty();

        assertThat(open("work").size()).isEqualTo(3);
        assertThat(backend.requests).startsWith("after 2@2");
    }

    @Test
    void partitionsHaveTheirOwnRowsAndAggregates() {
        backend.rows(1, 1);
        home.rows(2, 2);

        assertThat(contents(open("work"))).containsOnlyKeys("1");
        assertThat(contents(open("home"))).containsOnlyKeys("2");
        assertThat(bus.published(BatchApplied.class))
                .extracting(event -> event.aggregateId() + " " + event.partition() + " " + event.aggregateVersion())
                .containsExactly("todos/work work 1", "todos/home home 1");
    }

    @Test
    void openingAndClosingInARushLeavesOneWriterAndOneStream() {
        backend.rows(1, 10);
        for (int i = 0; i < 1000; i++) {
            byList.open("work").close();
        }

        assertThat(open("work").size()).isEqualTo(10);
        assertThat(backend.streams).hasSize(1);
        assertThat(failures()).isEmpty();
    }

    @Test
    void purgeForgetsRowsTombstonesAndCursorsAndSaysWhatWent() {
        backend.rows(1, 2).put(tombstone("3", 9));
        open("work").close();

        assertThat(byList.purge("work")).isCompleted();
        assertThat(byList.view("work").size()).isZero();
        backend.rows(3, 3).requests.clear();

        assertThat(open("work").size()).isEqualTo(3);
        assertThat(backend.requests).startsWith("after null");
        assertThat(changes()).containsExactly("+1 +2", "-1 -2", "+1 +2", "+3");
        assertThat(bus.published(BatchApplied.class))
                .last()
                .extracting(BatchApplied::aggregateVersion)
                .isEqualTo(4L);
    }

    @Test
    void aPartitionCanBeOpenedAfterAPurgeWhoseCallerGaveUpWaiting() {
        backend.rows(1, 2);
        open("work").close();
        failStore();
        assertThat(byList.purge("work").toCompletableFuture().cancel(false)).isTrue();
        store.heal();

        Partition<String> work = open("work");
        bus.advance(MINUTE);

        assertThat(work.caughtUp()).isCompleted();
        assertThat(changes()).containsExactly("+1 +2", "-1 -2", "+1 +2");
    }

    @Test
    void anOpenPartitionCannotBePurged() {
        open("work");

        assertThatIllegalStateException()
                .isThrownBy(() -> byList.purge("work"))
                .withMessageContaining("'todos/work' is open");
    }

    @Test
    void aKeyThatTheFunctionRefusesLeavesNothingOpen() {
        assertThatIllegalArgumentException().isThrownBy(() -> byList.open("garden"));

        assertThat(byList.purge("garden")).isCompleted();
    }

    @Test
    void closingTheEngineCancelsOpenPartitionsAndRefusesNewOnes() {
        Partition<String> work = open("work");

        engine.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> byList.open(work.key()))
                .withMessageContaining("closed");
        work.close();

        assertThat(backend.streams.get(0).cancels).hasValue(1);
        assertThatIllegalStateException().isThrownBy(() -> byList.purge("work")).withMessageContaining("closed");
        assertThat(work.key()).isEqualTo("work");
        assertThatIllegalStateException().isThrownBy(work::resync).withMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(() -> start(backend.paginated()));
    }

    @Test
    void aNameIsStartedOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(backend.paginated()))
                .withMessageContaining("'todos'");
    }

    private Partition<String> open(String key) {
        Partition<String> partition = byList.open(key);
        run();
        return partition;
    }
}
