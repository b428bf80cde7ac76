package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.jdbc.Recorder.versionsByAggregate;

import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a handler publishes straight to the bus exists only in the process that is killed. */
@SharedByProcesses
class FollowUpCrashTest extends DatabaseTest {
    private static final int AGGREGATES = 10;

    @Test
    void theFollowUpsOfBlockingAsyncAndRedrivenHandlersSurviveAKill() throws IOException {
        ChildJvm child = closeLater(new ChildJvm(folder, FollowUpCrashTest.class, database.url));
        child.await("started");
        commit(IntStream.range(0, AGGREGATES)
                .mapToObj(i -> placed("order-" + i, 1))
                .toList());
        child.await("published");
        Await.until(
                "it has saved how far it has read",
                () -> database.count("domainbus_subscriptions WHERE position < " + AGGREGATES) == 0);

        child.close();

        Recorder receipts = new Recorder();
        Node next = closeLater(Node.of(database.stores()));
        next.bus().subscribe(Paid.class, named("receipts"), receipts);
        subscribeCauses(next.bus(), new AtomicBoolean());
        database.execute("UPDATE domainbus_dead_letters SET due_at = 0");
        // The redriven handler may run twice, and each run publishes a follow-up of its own.
        Await.until(
                "each aggregate has a follow-up from each handler",
                () -> versionsByAggregate(receipts.events()).values().stream()
                                .filter(causes -> causes.containsAll(List.of(1L, 2L, 3L)))
                                .count()
                        == AGGREGATES);
    }

    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        EventBus bus = Node.of(JdbcStores.builder(TestDatabase.pool(arguments[0]))
                        .codec(TestDatabase.CODEC)
                        .leaseLength(Duration.ofSeconds(2)))
                .bus();
        Subscription hanging = bus.subscribeAsync(Paid.class, named("receipts"), event -> new CompletableFuture<>());
        AtomicBoolean broken = new AtomicBoolean(true);
        subscribeCauses(bus, broken);
        System.out.println("started");
        Await.until("there are letters", () -> bus.deadLetters().size() == AGGREGATES);
        broken.set(false);
        var unused = bus.subscription("redriven").orElseThrow().redriveAll();
        Await.until("all are published", () -> hanging.stats().accepted() >= 3 * AGGREGATES);
        System.out.println("published");
    }

    /** A follow-up's version says which handler it comes from. */
    private static void subscribeCauses(EventBus bus, AtomicBoolean broken) {
        bus.subscribe(Placed.class, named("blocking"), event -> bus.publish(paid(event.aggregateId(), 1)));
        bus.subscribeAsync(
                Placed.class,
                named("async"),
                event -> CompletableFuture.runAsync(() -> bus.publish(paid(event.aggregateId(), 2))));
        bus.subscribe(Placed.class, named("redriven"), event -> {
            if (broken.get()) {
                throw new IOException("The service is away");
            }
            bus.publish(paid(event.aggregateId(), 3));
        });
    }
}
