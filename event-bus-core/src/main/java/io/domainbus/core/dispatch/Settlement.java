package io.domainbus.core.dispatch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts down the deliveries of one {@code publishAndSettle}. It starts with one hold, for the call's acceptance. */
public final class Settlement {
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final AtomicInteger open = new AtomicInteger(1);

    /** Newest first. Filled before the caller has the stage to cancel. */
    private final Deque<Runnable> withdrawals = new ArrayDeque<>(0);

    public CompletableFuture<Void> done() {
        return done;
    }

    public void expect(int deliveries) {
        open.addAndGet(deliveries);
    }

    public void settleOne() {
        if (open.decrementAndGet() == 0) {
            done.complete(null);
        }
    }

    public void fail(Throwable error) {
        done.completeExceptionally(error);
    }

    /** Withdraws the deliveries that lanes have taken over from inline handlers. */
    public void cancel() {
        withdrawals.forEach(Runnable::run);
    }

    void onCancel(Runnable withdrawal) {
        withdrawals.push(withdrawal);
    }
}
