package io.domainbus.spring.lifecycle;

import io.domainbus.EventBus;
import io.domainbus.spring.PendingEvents;
import io.domainbus.spring.publish.Transactions;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits for the stored events first, since the bus is idle while they are in the table. */
public record Draining(Delivery delivery, EventBus bus) implements PendingEvents {
    private static final int STALLS_LISTED = 5;

    @Override
    public void await(Duration limit) {
        if (Transactions.isOpen()) {
            throw new IllegalStateException(
                    "This thread's transaction is still open, so its events cannot be delivered."
                            + " Take @Transactional off the test, or commit first.");
        }
        try {
            delivery.whenDrained()
                    .thenCompose(drained -> bus.whenIdle())
                    .toCompletableFuture()
                    .get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while events were pending", interrupted);
        } catch (ExecutionException | TimeoutException unfinished) {
            throw new IllegalStateException(
                    "Events are still pending after " + limit.toMillis() + " ms:" + explain(), unfinished);
        }
    }

    private String explain() {
        return bus.subscriptions().stream()
                .filter(each -> each.stats().pending() > 0)
                .map(each -> "\n  '%s' has %d pending; stalled: %s"
                        .formatted(each.name(), each.stats().pending(), each.stalled(STALLS_LISTED)))
                .reduce(String::concat)
                .orElse(" none is on this bus, so another instance may hold a subscription");
    }
}
