package io.domainbus.benchmarks.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Entity;
import io.domainbus.sync.PartitionedCollection;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.UpdateKey;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Opens many partitions with live tails, sends changes through each, and counts the JVM's threads. */
@Command(name = "sync-partitions", description = "Counts the threads that partitions with live tails need.")
public final class SyncPartitions implements Callable<Integer> {
    private static final int CHANGES = 20;

    @Option(names = "--partitions", paramLabel = "N", description = "Default: 1000.")
    private int count = 1000;

    public SyncPartitions() {}

    @Override
    public Integer call() throws IOException {
        Checks.atLeast(1, count, "--partitions");
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int before = threads.getThreadCount();
        threads.resetPeakThreadCount();
        try (Mirror mirror = new Mirror(Mirror.Store.MEMORY)) {
            syncAll(mirror);
            System.out.printf(
                    Locale.ROOT,
                    "%,d open partitions took %d changes each through their tails; the JVM went from %d threads to at most %d%n",
                    count,
                    CHANGES,
                    before,
                    threads.getPeakThreadCount());
        }
        return 0;
    }

    private void syncAll(Mirror mirror) {
        CompletableFuture<Void> allArrived = new CompletableFuture<>();
        AtomicLong missing = new AtomicLong((long) count * CHANGES);
        mirror.bus.subscribe(BatchApplied.class, event -> {
            if (missing.addAndGet(-event.upserted().size()) == 0) {
                allArrived.complete(null);
            }
        });
        PartitionedCollection<String> lists = mirror.engine
                .collection("todos", String.class)
                .partitions(key -> SyncStrategy.newToOld(
                        backfill -> backfill.paginated(cursor -> List.of()), tail -> tail.live(cursor -> tail())))
                .start();
        IntStream.range(0, count).forEach(i -> lists.open("list-" + i));
        mirror.await(allArrived);
    }

    /** A stream that delivers some changes and stays open. It has no thread of its own. */
    private static Flow.Publisher<List<Entity<String>>> tail() {
        return subscriber -> {
            SubmissionPublisher<List<Entity<String>>> stream = new SubmissionPublisher<>(Runnable::run, CHANGES);
            stream.subscribe(subscriber);
            for (int change = 1; change <= CHANGES; change++) {
                stream.submit(List.of(Entity.of("todo-" + change, UpdateKey.of(change), "Buy milk")));
            }
        };
    }
}
