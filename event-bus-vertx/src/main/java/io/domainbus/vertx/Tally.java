package io.domainbus.vertx;

import io.domainbus.SubscriptionStats;

/** A subscription's counts, most of which the inbox keeps anyway. Guarded by the lanes' lock. */
final class Tally {
    /** Redriven letters and deliveries taken over from inline calls, which do not pass the inbox. */
    long acceptedDirectly;

    long handled;
    long dropped;
    long deadLettered;
    long retries;

    private final Buffer buffer;
    private long expressedAtClose = -1;

    Tally(Buffer buffer) {
        this.buffer = buffer;
    }

    long accepted() {
        return buffer.inbox.tail() + acceptedDirectly;
    }

    long pending() {
        return pending(expressed());
    }

    /** Not for the express path, whose deliveries all hold one. */
    long pendingWithoutAPlace() {
        return acceptedDirectly + buffer.inbox.freed() - handled - dropped - deadLettered;
    }

    SubscriptionStats stats() {
        long expressed = expressed();
        long pending = pending(expressed);
        long allHandled = expressed + handled;
        long allDropped = dropped + buffer.turnedAway;
        return new SubscriptionStats(
                allHandled + allDropped + deadLettered + pending,
                allHandled,
                allDropped,
                deadLettered,
                0,
                pending,
                retries);
    }

    /** Stops counting the express path, whose last call may yet return, and returns its count. */
    long freeze() {
        expressedAtClose = buffer.inbox.expressed.value;
        return expressedAtClose;
    }

    /** Takes a count that was read before the tail, so that the result is never negative. */
    private long pending(long expressed) {
        return accepted() - expressed - handled - dropped - deadLettered;
    }

    private long expressed() {
        return expressedAtClose >= 0 ? expressedAtClose : buffer.inbox.expressed.value;
    }
}
