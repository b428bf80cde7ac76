package io.domainbus.jdbc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One unbroken holding of a lease or lock, and the calls made under it. Once over it stays over. Safe from any thread. */
final class Tenure {
    @GuardedBy("this")
    private final Set<CompletableFuture<?>> calls = new LinkedHashSet<>();

    @GuardedBy("this")
    private long validUntil;

    @GuardedBy("this")
    private boolean ended;

    Tenure(long validUntil) {
        this.validUntil = validUntil;
    }

    /** Returns until when to rely on a row that a statement sent after this call makes last so long. */
    static long endOf(Duration length) {
        return System.nanoTime() + length.toNanos() / 6 * 5;
    }

    synchronized boolean isOver() {
        return ended || System.nanoTime() - validUntil >= 0;
    }

    synchronized void extendTo(long time) {
        if (!isOver()) {
            validUntil = time;
        }
    }

    /** Makes sure that the call is withdrawn if it outlasts this tenure. */
    void track(CompletableFuture<?> call) {
        synchronized (this) {
            if (!ended) {
                calls.add(call);
                return;
            }
        }
        call.cancel(false);
    }

    @SuppressWarnings("CollectionUndefinedEquality") // identity is what is meant
    synchronized void forget(CompletableFuture<?> call) {
        calls.remove(call);
    }

    /** Withdraws what has not started, the newest call first. */
    void end() {
        Deque<CompletableFuture<?>> open;
        synchronized (this) {
            ended = true;
            open = new ArrayDeque<>(calls);
            calls.clear();
        }
        open.descendingIterator().forEachRemaining(call -> call.cancel(false));
    }
}
