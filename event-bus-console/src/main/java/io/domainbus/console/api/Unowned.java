package io.domainbus.console.api;

import io.domainbus.EventBus;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Counts the letters under every name, since health leaves out those whose subscription is gone. A queue that fails or
 * hangs must not hide the health that reports it, so the last counts serve meanwhile.
 */
final class Unowned {
    private final EventBus bus;
    private final ThreadFactory threads;
    private CompletableFuture<Void> counting = CompletableFuture.completedFuture(null);
    private volatile Map<String, Long> counts = Map.of();

    Unowned(EventBus bus, ThreadFactory threads) {
        this.bus = bus;
        this.threads = threads;
    }

    Map<String, Long> counts() {
        count().exceptionally(reportedByHealth -> null)
                .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                .join();
        return counts;
    }

    private synchronized CompletableFuture<Void> count() {
        if (counting.isDone()) {
            counting = CompletableFuture.runAsync(
                    () -> counts = bus.deadLetters().countsBySubscription(),
                    task -> threads.newThread(task).start());
        }
        return counting;
    }
}
