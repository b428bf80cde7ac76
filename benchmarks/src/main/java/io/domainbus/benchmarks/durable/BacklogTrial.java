package io.domainbus.benchmarks.durable;

import static io.domainbus.SubscriptionOptions.named;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.durable.Backlog.Task;
import io.domainbus.benchmarks.harness.BusLog;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stores a backlog in new tables, and times how the subscriptions get through it. It counts deliveries. */
final class BacklogTrial implements Trial {
    private static final int PER_TRANSACTION = 100;

    private final Scratch database;
    private final Backlog backlog;
    private int rounds;
    private @Nullable Round round;

    BacklogTrial(Scratch database, Backlog backlog) {
        this.database = database;
        this.backlog = backlog;
        BusLog.discard();
    }

    @Override
    public void prepare(int laps) {
        round = new Round("round" + rounds++ + "_");
        if (backlog.task() == Task.REDRIVE) {
            round.storeLetters();
        }
    }

    @Override
    public long run(int laps) throws InterruptedException {
        Round current = requireNonNull(round);
        switch (backlog.task()) {
            case STORE -> current.storeLetters();
            case REDRIVE -> current.redrive();
            case DELIVER, DELIVER_BESIDE_HUNG, DELIVER_ONCE -> current.deliver();
        }
        return (long) backlog.events() * backlog.subscriptions();
    }

    @Override
    public void verify() {
        requireNonNull(round).verifyAndClose();
    }

    @Override
    public void close() {
        database.close();
    }

    private final class Round {
        private final JdbcStores stores;
        private final EventBus bus;
        private final CountDownLatch missing = new CountDownLatch(backlog.events() * backlog.subscriptions());
        private volatile boolean failing;
        private volatile boolean disordered;
        private @Nullable OutboxRelay relay;

        Round(String tablePrefix) {
            stores = JdbcStores.builder(database.pool)
                    .codec(JacksonEventCodec.of(Noted.class))
                    .tablePrefix(tablePrefix)
                    .build();
            bus = JdkEventBus.builder().deadLetters(stores.deadLetters()).build();
            IntStream.range(0, backlog.subscriptions()).forEach(this::subscribe);
            if (backlog.task() == Task.DELIVER_BESIDE_HUNG) {
                bus.subscribeAsync(Noted.class, named("hung"), event -> new CompletableFuture<>());
            }
            String text = "x".repeat(backlog.bytes());
            List<Noted> events = IntStream.range(0, backlog.events())
                    .mapToObj(number -> {
                        int aggregate = number % backlog.aggregates();
                        return new Noted(
                                EventMetadata.of("a" + aggregate, number / backlog.aggregates()), aggregate, text);
                    })
                    .toList();
            Lists.partition(events, PER_TRANSACTION).forEach(some -> stores.useTransaction(tx -> tx.publishAll(some)));
        }

        private void subscribe(int number) {
            SubscriptionOptions options = named("s" + number).retry(RetryPolicy.none());
            long[] next = new long[backlog.aggregates()];
            if (backlog.task() == Task.DELIVER_ONCE) {
                stores.subscribeBatch(
                        bus, Noted.class, options, (events, tx) -> events.forEach(event -> handle(event, next)));
            } else {
                bus.subscribe(Noted.class, options, event -> handle(event, next));
            }
        }

        private void handle(Noted event, long[] next) {
            if (failing) {
                throw new IllegalStateException("down");
            } else if (event.aggregateVersion() != next[event.aggregate()]++) {
                disordered = true;
            }
            missing.countDown();
        }

        void deliver() throws InterruptedException {
            relay = stores.outbox().relayTo(bus);
            awaitAll();
        }

        void storeLetters() {
            failing = true;
            relay = stores.outbox().relayTo(bus);
            relay.whenDrained().toCompletableFuture().join();
        }

        void redrive() throws InterruptedException {
            failing = false;
            bus.subscriptions().stream()
                    .map(Subscription::redriveAll)
                    .forEach(done -> done.toCompletableFuture().join());
            awaitAll();
        }

        private void awaitAll() throws InterruptedException {
            if (!missing.await(2, TimeUnit.MINUTES)) {
                throw new IllegalStateException(missing.getCount() + " events did not arrive");
            }
        }

        void verifyAndClose() {
            long letters = stores.deadLetters().size();
            requireNonNull(relay)
                    .closeAsync(Duration.ZERO)
                    .toCompletableFuture()
                    .join();
            bus.closeAsync(Duration.ZERO).toCompletableFuture().join();
            if (disordered || letters != (failing ? backlog.events() : 0)) {
                throw new IllegalStateException("Events were lost, repeated or reordered");
            }
        }
    }
}
