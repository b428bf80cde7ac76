package io.domainbus.benchmarks.feed;

import com.google.common.collect.Lists;
import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.BusLog;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Builds a tree from a change feed through the bus, with a handler that fails at random and has outages, and checks it against a plain loop. Nobody redrives. */
@Command(name = "replay", description = "Replays a change feed through a projection whose handler often fails.")
public final class Replay implements Callable<Integer> {
    private static final int CONCURRENCY = 8;
    private static final int RETRIES = 3;
    private static final int OUTAGES = 3;
    private static final Duration OUTAGE = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofHours(1);

    @Parameters(paramLabel = "FILE", description = "A .tsv or .tsv.gz file: commit, time, change, blob, path.")
    private Path file = Path.of("");

    public Replay() {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Change> changes = ChangeFeed.read(file);
        BusLog.discard();
        Outcome outcome;
        try (EventBus bus = VertxEventBus.create()) {
            outcome = replay(changes, bus);
        }
        System.out.printf(
                Locale.ROOT,
                "%,d rows, %,d retries, %,d dead letters with %,d parked behind them, %,d paths at the end%nSHA-256 %s%n",
                changes.size(),
                outcome.retries(),
                outcome.deadLetters(),
                outcome.parked(),
                outcome.tree().size(),
                ChangeFeed.sha256(outcome.tree()));
        if (!outcome.tree().equals(ChangeFeed.finalTree(changes))) {
            throw new IllegalStateException("The projection differs from the rows applied one by one");
        }
        return 0;
    }

    static Outcome replay(List<Change> changes, EventBus bus) throws InterruptedException {
        Projection projection = new Projection(changes.size());
        Letters letters = new Letters();
        bus.observe(letters);
        Subscription subscription = bus.subscribe(
                FileChanged.class, SubscriptionOptions.named("tree").concurrency(CONCURRENCY), projection);
        for (List<FileChanged> rows : Lists.partition(events(changes), changes.size() / OUTAGES + 1)) {
            projection.outages.increment();
            bus.scheduler().schedule(OUTAGE, projection.outages::decrement);
            rows.forEach(bus::publish);
        }
        bus.scheduler().await(projection.complete, PATIENCE);
        bus.whenIdle().toCompletableFuture().join();
        projection.verify();
        return new Outcome(projection.tree, subscription.stats().retries(), letters.dead.sum(), letters.parked.sum());
    }

    /** One row in 500 fails until its retries are used up, and one in 50 fails once or twice. */
    private static List<FileChanged> events(List<Change> changes) {
        SplittableRandom random = new SplittableRandom(1);
        Map<String, Long> versions = new HashMap<>();
        List<FileChanged> events = new ArrayList<>();
        for (Change change : changes) {
            int draw = random.nextInt(500);
            int failures = draw == 0 ? RETRIES + 1 : draw <= 10 ? 1 + draw % 2 : 0;
            EventMetadata metadata = EventMetadata.of(change.path(), versions.merge(change.path(), 1L, Long::sum));
            events.add(new FileChanged(metadata, change, failures));
        }
        return events;
    }

    record Outcome(Map<String, String> tree, long retries, long deadLetters, long parked) {}

    private record FileChanged(EventMetadata metadata, Change change, int failures) implements DomainEvent {}

    private static final class Projection implements EventHandler<FileChanged> {
        final Map<String, String> tree = new ConcurrentHashMap<>();
        final LongAdder outages = new LongAdder();
        final CompletableFuture<Void> complete = new CompletableFuture<>();
        private final int rows;
        private final AtomicInteger applied = new AtomicInteger();
        private final Map<UUID, Integer> attemptsByEvent = new ConcurrentHashMap<>();
        private final Map<String, Long> versions = new ConcurrentHashMap<>();
        private final LongAdder outOfOrder = new LongAdder();

        Projection(int rows) {
            this.rows = rows;
            if (rows == 0) {
                complete.complete(null);
            }
        }

        @Override
        public void handle(FileChanged event) throws IOException {
            if (outages.sum() > 0) {
                throw new IOException("Injected outage");
            }
            if (attemptsByEvent.merge(event.eventId(), 1, Integer::sum) <= event.failures()) {
                throw new IOException("Injected failure");
            }
            if (versions.merge(event.aggregateId(), 1L, Long::sum) != event.aggregateVersion()) {
                outOfOrder.increment();
            }
            ChangeFeed.apply(event.change(), tree);
            if (applied.incrementAndGet() == rows) {
                complete.complete(null);
            }
        }

        void verify() {
            if (applied.get() != rows || outOfOrder.sum() > 0) {
                throw new IllegalStateException(
                        "Applied " + applied + " of " + rows + " rows, " + outOfOrder + " out of order");
            }
        }
    }

    private static final class Letters implements BusObserver {
        final LongAdder dead = new LongAdder();
        final LongAdder parked = new LongAdder();

        @Override
        public void onDeadLetter(DeadLetter letter) {
            (letter.error().isPresent() ? dead : parked).increment();
        }
    }
}
