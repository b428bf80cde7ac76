package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Letters are in the database, and need not fit in memory. */
@SharedByProcesses
class ManyLettersTest extends DatabaseTest {
    private static final int HEAP_MEGABYTES = 32;
    private static final int LETTERS = 500;
    private static final String TEXT = "x".repeat(100_000);

    @Test
    void aRestartOnASmallHeapHandlesNewEventsAndThenRedrivesEveryLetter() throws IOException {
        try (Node outage = Node.of(database.stores())) {
            outage.bus()
                    .subscribe(
                            Placed.class,
                            named("index").retry(RetryPolicy.none().abortOn(IOException.class)),
                            event -> {
                                throw new IOException("The index is away");
                            });
            commit(IntStream.range(0, LETTERS)
                    .mapToObj(i -> new Placed(EventMetadata.of("document-" + i % 400, i), TEXT))
                    .toList());
            Await.done(outage.relay().whenDrained());
        }
        commit(placed("fresh", 1));

        ChildJvm child = closeLater(new ChildJvm(folder, HEAP_MEGABYTES, ManyLettersTest.class, database.url));

        child.await("a new event is handled beside " + LETTERS + " letters");
        child.await(LETTERS + " are redriven");
        assertThat(stores().deadLetters().size()).isZero();
        assertThat(child.log()).doesNotContain("OutOfMemoryError");
    }

    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        Node node = Node.of(JdbcStores.builder(TestDatabase.pool(arguments[0])).codec(TestDatabase.CODEC));
        AtomicInteger handled = new AtomicInteger();
        Subscription index = node.bus().subscribe(Placed.class, named("index"), event -> handled.incrementAndGet());
        Await.done(node.relay().whenDrained());
        System.out.println(
                "a new event is handled beside " + node.bus().deadLetters().size() + " letters");
        Await.done(index.redriveAll());
        System.out.println(handled.get() - 1 + " are redriven");
    }
}
