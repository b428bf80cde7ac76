package io.domainbus.core.support;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts down the deliveries of one {@code publishAndSettle}, or a stored event and its follow-ups. It starts with one hold:
 * for the call's acceptance, or for the stored event itself.
 */
public class Settlement {
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final AtomicInteger open = new AtomicInteger(1);

    /** Newest first. Filled before the caller has the stage to cancel. */
    private final Deque<Runnable> withdrawals = new ArrayDeque<>(0);

    /** Returns one that only passes each count on, for follow-ups whose cause is one of several. */
    public static Settlement forAll(List<Settlement> causes) {
        return new Settlement() {
            @Override
            public void expect(int deliveries) {
                causes.forEach(cause -> cause.expect(deliveries));
            }

            @Override
            public void settleOne() {
                causes.forEach(Settlement::settleOne);
            }

            @Override
            public void fail(Throwable error) {
                causes.forEach(cause -> cause.fail(error));
            }
        };
    }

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

    public void onCancel(Runnable withdrawal) {
        withdrawals.push(withdrawal);
    }
}
