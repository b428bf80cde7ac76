package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One call of the handler. Guarded by the lanes' lock, except for the race between its timeout and its end. */
final class Attempt {
    final Delivery delivery;
    private final @Nullable Lane lane;

    /** Its place in the list of running attempts, or -1 once it has ended. */
    int index = -1;
    /** The thread that is inside the handler, until that returns. */
    @Nullable
    Thread thread;

    long startedAt;

    /** The stage that the handler returned. */
    private volatile @Nullable CompletionStage<?> stage;

    private volatile boolean stopped;
    private boolean secured;

    /** An attempt on a publisher's thread. */
    Attempt(Delivery delivery) {
        this(delivery, null);
    }

    Attempt(Delivery delivery, @Nullable Lane lane) {
        this.delivery = delivery;
        this.lane = lane;
    }

    Lane lane() {
        return requireNonNull(lane);
    }

    /** Returns whether a timeout or a close has stopped it. */
    boolean isStopped() {
        return stopped;
    }

    /** Returns false if it is too late, or already done. */
    synchronized boolean stop() {
        if (stopped || secured) {
            return false;
        }
        stopped = true;
        return true;
    }

    /** Rules out a later timeout, for a success that is about to be recorded. Returns false if it is too late. */
    synchronized boolean secure() {
        secured = !stopped;
        return secured;
    }

    /** Remembers the handler's stage, so that stopping can cancel it. */
    void awaits(CompletionStage<?> returned) {
        stage = returned;
        if (stopped) {
            cancelStage();
        }
    }

    /** Runs the stage's continuations, so not under the lanes' lock. */
    void cancelStage() {
        CompletionStage<?> awaited = stage;
        try {
            if (awaited != null) {
                awaited.toCompletableFuture().cancel(true);
            }
        } catch (RuntimeException cannotBeCancelled) {
            // The attempt has failed all the same, and the stage's outcome is ignored.
        }
    }
}
