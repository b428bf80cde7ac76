package io.domainbus.console.api;

import io.domainbus.EventBus;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Counts the letters whose subscription is gone, which health leaves out. There are seldom any, so it seldom counts. A queue
 * that fails or hangs must not hide the health that reports it, so the last counts serve meanwhile.
 */
final class Unowned {
    private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(15);

    private final EventBus bus;
    private final ThreadFactory threads;
    private CompletableFuture<Void> counting = CompletableFuture.completedFuture(null);
    private Set<String> lastOwners = Set.of();
    private long restUntil = System.nanoTime();
    private volatile Map<String, Long> counts = Map.of();

    Unowned(EventBus bus, ThreadFactory threads) {
        this.bus = bus;
        this.threads = threads;
    }

    /** Returns the counts under all names but these. */
    Map<String, Long> counts(Set<String> owners) {
        count(owners)
                .exceptionally(reportedByHealth -> null)
                .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                .join();
        return without(owners);
    }

    private synchronized CompletableFuture<Void> count(Set<String> owners) {
        boolean due = System.nanoTime() - restUntil >= 0
                || !owners.equals(lastOwners)
                || !without(owners).isEmpty();
        if (due && counting.isDone()) {
            lastOwners = Set.copyOf(owners);
            restUntil = System.nanoTime() + LONGEST_REST;
            counting = CompletableFuture.runAsync(
                    () -> counts = bus.deadLetters().countsBySubscription(),
                    task -> threads.newThread(task).start());
        }
        return counting;
    }

    private Map<String, Long> without(Set<String> owners) {
        Map<String, Long> rest = new TreeMap<>(counts);
        rest.keySet().removeAll(owners);
        return rest;
    }
}
