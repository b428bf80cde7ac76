package io.domainbus.vertx;

import io.domainbus.DeadLetter;
import io.domainbus.HandlerError;
import io.domainbus.Registration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A lane's dealings with the dead-letter queue. Guarded by the lanes' lock. */
final class Trouble {
    /** The letter that later events are parked behind, or null if they may run. */
    @Nullable
    DeadLetter parkedBehind;

    long letters;
    /** Whether the first letter's error allows an automatic redrive. */
    boolean healable;
    /** Whether this instance stored the first letter, and so looks after it even if another owns the aggregate. */
    boolean diedHere;

    int heals;

    @Nullable
    Timer healTimer;

    /** The redrive under way: its outcome, the letters read ahead, and the one whose turn it is. */
    @Nullable
    CompletableFuture<Void> redrive;

    final Deque<DeadLetter> page = new ArrayDeque<>(0);

    @Nullable
    Delivery redriving;
    /** The position of the letter that this redrive removed last. */
    long removed;

    final Deque<Discard> discards = new ArrayDeque<>(0);

    /** Whether it has taken the lock on its letters, which may have lapsed since, and has yet to give it back. */
    boolean locked;

    int lockRefusals;

    /** The store's failures in a row. */
    int storeFailures;

    @Nullable
    HandlerError storeError;

    @Nullable
    Timer storeTimer;

    record Discard(UUID eventId, CompletableFuture<Void> done) {}

    record Timer(Instant due, Registration registration) {}

    boolean hasRequests() {
        return redrive != null || !discards.isEmpty();
    }

    void unpark() {
        parkedBehind = null;
        letters = 0;
        heals = 0;
        diedHere = false;
        stopHealTimer();
    }

    void stopHealTimer() {
        if (healTimer != null) {
            healTimer.registration().close();
            healTimer = null;
        }
    }

    void stopStoreTimer() {
        if (storeTimer != null) {
            storeTimer.registration().close();
            storeTimer = null;
        }
    }
}
