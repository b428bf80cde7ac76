package io.domainbus.core.dispatch;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells when a subscription has no delivery pending and no chore open, or has closed. Guarded by the subscription's lock. */
final class Idleness {
    private final Guard guard;
    private final Tally tally;
    private int chores;
    private @Nullable CompletableFuture<Void> awaited;

    Idleness(Guard guard, Tally tally) {
        this.guard = guard;
        this.tally = tally;
    }

    void choreBegan() {
        chores++;
    }

    void choreEnded() {
        chores--;
    }

    CompletableFuture<Void> next() {
        if (awaited == null && !isIdle()) {
            awaited = new CompletableFuture<>();
        }
        return awaited != null ? awaited : CompletableFuture.completedFuture(null);
    }

    /** Called after every change. */
    void review() {
        if (awaited != null && isIdle()) {
            CompletableFuture<Void> reached = awaited;
            awaited = null;
            guard.afterwards(() -> reached.complete(null));
        }
    }

    private boolean isIdle() {
        return guard.isClosed() || (tally.pending() + tally.uncounted == 0 && chores == 0);
    }
}
