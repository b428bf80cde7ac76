package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.sync.Checkpoint;
import io.domainbus.sync.Commit;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.StoredPartition;
import io.domainbus.sync.StoredRow;
import io.domainbus.sync.SyncState;
import io.domainbus.sync.UpdateKey;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two instances race through every store. Only a conflict is retried and nothing may be logged, so no failure stays hidden. */
final class Workout implements AutoCloseable {
    private static final List<String> AGGREGATES = List.of("order-1", "Order-1", "order-1 ", "'😀\\");
    private static final int VERSIONS = 15;

    /** At SERIALIZABLE a database may refuse any transaction, and expects it to be run again. */
    private static final RetryPolicy AFTER_A_CONFLICT = RetryPolicy.fixed(Duration.ofMillis(5), 100)
            .abortIf(error -> Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                    .noneMatch(cause -> cause instanceof SQLException sql && "40001".equals(sql.getSQLState())));

    private final Recorder mailed = new Recorder();
    private final List<Instance> instances;
    private volatile boolean mailIsDown = true;

    private Workout(Supplier<JdbcStores.Builder> stores) {
        instances = List.of(new Instance(stores.get()), new Instance(stores.get()));
    }

    static void run(Supplier<JdbcStores.Builder> stores) {
        try (LogLines log = new LogLines();
                Workout workout = new Workout(stores)) {
            workout.relayAndRedrive();
            workout.replayAndRepeat();
            workout.sync();
            assertThat(log.all()).noneMatch(line -> line.startsWith("Cannot"));
        }
    }

    private void relayAndRedrive() {
        Race.run(
                AGGREGATES.size(),
                writer -> IntStream.range(0, VERSIONS)
                        .forEach(version -> stores(writer)
                                .useTransaction(tx -> tx.publish(placed(AGGREGATES.get(writer), version)))));
        drain();
        assertThat(stores(0).deadLetters().countsBySubscription())
                .isEqualTo(Map.of("mail", (long) AGGREGATES.size() * VERSIONS));
        assertThat(stores(0).deadLetters().backlogs("mail")).hasSameSizeAs(AGGREGATES);

        mailIsDown = false;
        Race.run(2, each -> Await.done(instances.get(each).mail.redriveAll()));

        Await.until("no letter is left", () -> stores(0).deadLetters().size() == 0);
        assertThat(mailed.events().stream().collect(groupingBy(DomainEvent::aggregateId)))
                .containsOnlyKeys(AGGREGATES)
                .allSatisfy((aggregate, events) -> assertThat(events)
                        .map(event -> (int) event.aggregateVersion())
                        .isEqualTo(IntStream.range(0, VERSIONS).boxed().toList()));
    }

    private void replayAndRepeat() {
        int once = mailed.events().size();
        List<Placed> repeated =
                IntStream.range(0, 20).mapToObj(i -> placed("repeated-" + i, 1)).toList();

        stores(0).subscriptions().replay("shipping", Instant.EPOCH);
        mailed.await(2 * once);
        Race.run(2, each -> Await.done(instances.get(each).bus.publishAndSettle(repeated)));

        drain();
        assertThat(stores(0).deadLetters().size()).isZero();
        assertThat(mailed.events()).hasSize(2 * once + repeated.size());
        assertThat(stores(1)
                        .processedEvents()
                        .contains("shipping", repeated.get(0).eventId()))
                .isTrue();
    }

    private void sync() {
        List<String> ids = Stream.concat(
                        AGGREGATES.stream(), IntStream.range(0, 100).mapToObj(i -> "row-" + i))
                .toList();
        AtomicInteger won = new AtomicInteger();

        Race.run(
                4,
                each -> won.addAndGet(
                        partition(each, "" + each / 2).commit(commit(1, rows(ids, 1), List.of(), List.of())) ? 1 : 0));

        StoredPartition<String> partition = partition(0, "0");
        assertThat(won).hasValue(2);
        List<String> oneIsTaken = Stream.concat(IntStream.range(0, 99).mapToObj(i -> "new-" + i), Stream.of("row-7"))
                .toList();
        assertThat(partition.commit(commit(2, rows(oneIsTaken, 2), List.of(), List.of())))
                .isFalse();
        assertThat(partition.commit(commit(2, List.of(), rows(ids.subList(1, ids.size()), 2), ids.subList(0, 1))))
                .isTrue();
        assertThat(partition.find(ids)).containsExactlyInAnyOrderElementsOf(rows(ids.subList(1, ids.size()), 2));
        assertThat(partition.page(null, 2)).map(StoredRow::id).containsExactly("'😀\\", "Order-1");
    }

    private StoredPartition<String> partition(int instance, String name) {
        return JdbcSyncStore.of(stores(instance)).partition(new PartitionId("notes", name), String.class);
    }

    private static Commit commit(long revision, List<StoredRow> added, List<StoredRow> replaced, List<String> removed) {
        return new Commit(
                new Checkpoint(revision, 0, 0, new SyncState("test", 1, false, Map.of())),
                added,
                replaced,
                removed,
                List.of(),
                0);
    }

    private static List<StoredRow> rows(List<String> ids, long generation) {
        return ids.stream()
                .map(id -> new StoredRow(id, UpdateKey.of(generation), "value of " + id, generation))
                .toList();
    }

    private void drain() {
        Await.until("the outbox is empty", () -> stores(0).outbox().size() == 0);
    }

    private JdbcStores stores(int instance) {
        return instances.get(instance % 2).stores;
    }

    @Override
    public void close() {
        instances.forEach(instance -> instance.relay.close());
        instances.forEach(instance -> instance.bus.close());
    }

    private final class Instance {
        final JdbcStores stores;
        final EventBus bus;
        final Subscription mail;
        final OutboxRelay relay;

        Instance(JdbcStores.Builder builder) {
            stores = builder.codec(TestDatabase.CODEC)
                    .pollInterval(Duration.ofMillis(20))
                    .build();
            bus = VertxEventBus.builder()
                    .deadLetters(stores.deadLetters())
                    .retry(RetryPolicy.none())
                    .build();
            stores.subscribe(
                    bus,
                    Placed.class,
                    named("shipping").concurrency(3).retry(AFTER_A_CONFLICT),
                    (event, tx) -> tx.publish(shipped(event.aggregateId(), event.aggregateVersion())));
            mail = bus.subscribe(Shipped.class, named("mail").concurrency(3), event -> {
                if (mailIsDown) {
                    throw new IOException("The mail server is down");
                }
                mailed.handle(event);
            });
            relay = stores.outbox().relayTo(bus);
        }
    }
}
