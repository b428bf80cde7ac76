package io.domainbus.benchmarks.feed;

import com.google.common.collect.Lists;
import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Builds a tree from a change feed through the bus, with handlers that fail, and checks it against a plain loop. */
@Command(name = "replay", description = "Replays a change feed through a projection whose handler often fails.")
public final class Replay implements Callable<Integer> {
    private static final int CONCURRENCY = 8;
    private static final int RETRIES = 3;
    private static final int ROWS_BETWEEN_REDRIVES = 5_000;

    @Parameters(paramLabel = "FILE", description = "A .tsv or .tsv.gz file: commit, time, change, blob, path.")
    private Path file = Path.of("");

    public Replay() {}

    @Override
    public Integer call() throws IOException {
        List<Change> changes = ChangeFeed.read(file);
        BusLog.discard();
        Outcome outcome = replay(changes);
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

    static Outcome replay(List<Change> changes) {
        Projection projection = new Projection();
        Letters letters = new Letters();
        try (EventBus bus = VertxEventBus.builder().observer(letters).build()) {
            Subscription subscription = bus.subscribe(
                    FileChanged.class,
                    SubscriptionOptions.named("tree")
                            .concurrency(CONCURRENCY)
                            .retry(RetryPolicy.fixed(Duration.ofMillis(1), RETRIES)),
                    projection);
            for (List<FileChanged> rows : Lists.partition(events(changes), ROWS_BETWEEN_REDRIVES)) {
                rows.forEach(bus::publish);
                redriveUntilEmpty(bus, subscription, projection);
            }
            projection.verify(changes.size());
            return new Outcome(
                    projection.tree, subscription.stats().retries(), letters.dead.sum(), letters.parked.sum());
        }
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

    /** A redrive stops at a parked event that has failures of its own to come, so it can take several. */
    private static void redriveUntilEmpty(EventBus bus, Subscription subscription, Projection projection) {
        bus.whenIdle().toCompletableFuture().join();
        while (bus.deadLetters().size() > 0) {
            long attemptsBefore = projection.attempts.sum();
            subscription
                    .redriveAll()
                    .exceptionally(stopped -> null)
                    .thenCompose(done -> bus.whenIdle())
                    .toCompletableFuture()
                    .join();
            if (projection.attempts.sum() == attemptsBefore && bus.deadLetters().size() > 0) {
                throw new IllegalStateException("A redrive tried none of the dead letters");
            }
        }
    }

    record Outcome(Map<String, String> tree, long retries, long deadLetters, long parked) {}

    private record FileChanged(EventMetadata metadata, Change change, int failures) implements DomainEvent {}

    private static final class Projection implements EventHandler<FileChanged> {
        final Map<String, String> tree = new ConcurrentHashMap<>();
        final LongAdder attempts = new LongAdder();
        private final Map<UUID, Integer> attemptsByEvent = new ConcurrentHashMap<>();
        private final Map<String, Long> versions = new ConcurrentHashMap<>();
        private final LongAdder outOfOrder = new LongAdder();

        @Override
        public void handle(FileChanged event) throws IOException {
            attempts.increment();
            if (attemptsByEvent.merge(event.eventId(), 1, Integer::sum) <= event.failures()) {
                throw new IOException("Injected failure");
            }
            if (versions.merge(event.aggregateId(), 1L, Long::sum) != event.aggregateVersion()) {
                outOfOrder.increment();
            }
            ChangeFeed.apply(event.change(), tree);
        }

        void verify(int rows) {
            long applied = versions.values().stream().mapToLong(Long::longValue).sum();
            if (applied != rows || outOfOrder.sum() > 0) {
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
