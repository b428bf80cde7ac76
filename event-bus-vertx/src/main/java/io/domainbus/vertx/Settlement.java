package io.domainbus.vertx;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts down the deliveries of one {@code publishAndSettle}. It starts with one hold, for the call's acceptance. */
final class Settlement {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    private final AtomicInteger open = new AtomicInteger(1);
    /** Newest first. Filled before the caller has the stage to cancel. */
    private final Deque<Runnable> withdrawals = new ArrayDeque<>(0);

    /** Whether the call must fail on a bus with no subscription, since its source would take that for delivery. */
    final boolean needsSubscription;

    Settlement(boolean needsSubscription) {
        this.needsSubscription = needsSubscription;
    }

    void expect(int deliveries) {
        open.addAndGet(deliveries);
    }

    void onCancel(Runnable withdrawal) {
        withdrawals.push(withdrawal);
    }

    void cancel() {
        withdrawals.forEach(Runnable::run);
    }

    void settleOne() {
        if (open.decrementAndGet() == 0) {
            done.complete(null);
        }
    }

    void fail(Throwable error) {
        done.completeExceptionally(error);
    }
}
