package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jdbc.log.OutboxTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A backlog need not fit in memory. {@code -Ddomainbus.backlog=1000000} gives the long run. */
@SharedByProcesses
class BacklogTest extends DatabaseTest {
    private static final int EVENTS = Integer.getInteger("domainbus.backlog", 20_000);
    private static final int SUBSCRIPTIONS = 20;
    private static final int AGGREGATES = 5_000;
    private static final int CHUNK = 2_000;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void twentySubscriptionsAtDifferentPositionsDrainItInA64MegabyteHeap() throws IOException {
        try (Node node = Node.of(database.stores())) {
            IntStream.range(0, SUBSCRIPTIONS).forEach(i -> node.bus().subscribeAll(named("s" + i), event -> {}));
        }
        for (int from = 0; from < EVENTS; from += CHUNK) {
            commit(IntStream.range(from, from + CHUNK)
                    .mapToObj(i -> placed("order-" + i % AGGREGATES, i))
                    .toList());
            new OutboxTable(stores().database()).sequence(CHUNK);
        }
        for (int i = 0; i < SUBSCRIPTIONS; i++) {
            database.execute("UPDATE domainbus_subscriptions SET position = %d WHERE name = 's%d'"
                    .formatted(start(i, EVENTS), i));
        }

        ChildJvm child = closeLater(new ChildJvm(folder, 64, BacklogTest.class, database.url, "" + EVENTS));

        long begun = System.nanoTime();
        for (long left = EVENTS; left > 0; left = stores().outbox().size()) {
            long before = left;
            Await.until("the backlog shrinks", () -> stores().outbox().size() <= Math.max(0, before - CHUNK));
        }
        System.out.printf("%d events in %d ms%n", EVENTS, (System.nanoTime() - begun) / 1_000_000);
        child.tell("count");
        child.await("0 subscriptions are wrong");
        assertThat(child.log()).doesNotContain("OutOfMemoryError");
    }

    private static long start(int subscription, long events) {
        return subscription * events / SUBSCRIPTIONS;
    }

    /** The handlers wait until all are subscribed, so that each subscription holds all that it may. */
    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        long events = Long.parseLong(arguments[1]);
        Node node = Node.of(JdbcStores.builder(TestDatabase.pool(arguments[0])).codec(TestDatabase.CODEC));
        CompletableFuture<Void> allAreOpen = new CompletableFuture<>();
        List<AtomicLong> owed = new ArrayList<>();
        for (int i = 0; i < SUBSCRIPTIONS; i++) {
            AtomicLong sum =
                    new AtomicLong(LongStream.range(start(i, events), events).sum());
            owed.add(sum);
            node.bus().subscribeAll(named("s" + i), event -> {
                allAreOpen.get();
                sum.addAndGet(-event.aggregateVersion());
            });
        }
        allAreOpen.complete(null);
        ChildJvm.commands()
                .forEach(count -> System.out.println(
                        owed.stream().filter(sum -> sum.get() != 0).count() + " subscriptions are wrong"));
    }
}
