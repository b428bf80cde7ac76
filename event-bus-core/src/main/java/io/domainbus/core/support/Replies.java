package io.domainbus.core.support;

import io.domainbus.BusScheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Completes callers' stages on an event loop. On the thread that made the outcome, a continuation would hold up a
 * subscription, and would pass for one of its handlers.
 */
public final class Replies {
    private final BusScheduler scheduler;
    private final Executor sharedLoop;

    Replies(BusScheduler scheduler) {
        this.scheduler = scheduler;
        sharedLoop = scheduler.loop();
    }

    /** Returns the stage to hand to the caller; on the calling verticle's context, if that is an event loop. */
    public <T> CompletableFuture<T> to(CompletableFuture<T> outcome) {
        return to(outcome, () -> {});
    }

    /** As above. If the caller has had to wait, the prelude runs on the thread of its continuations, before them. */
    public <T> CompletableFuture<T> to(CompletableFuture<T> outcome, Runnable prelude) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        if (outcome.isDone()) {
            Stages.pipe(outcome, reply);
            return reply;
        }
        Executor loop = scheduler.mayBlock() ? sharedLoop : scheduler.loop();
        Stages.whenDone(outcome, error -> {
            try {
                loop.execute(() -> {
                    prelude.run();
                    Stages.pipe(outcome, reply);
                });
            } catch (RejectedExecutionException closed) {
                Stages.pipe(outcome, reply);
            }
        });
        return reply;
    }
}
