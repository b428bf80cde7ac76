package io.domainbus.core.dispatch;

import io.domainbus.SubscriptionStats;

/** A subscription's counts, most of which the buffer keeps anyway. Guarded by the subscription's lock. */
final class Tally {
    /** Stored events, redriven letters and deliveries taken over from inline calls, which do not pass the inbox. */
    long acceptedDirectly;

    /** Those that a run has handled are not among them. */
    long handled;

    long dropped;
    long deadLettered;
    long retries;

    /** Stored events that have not started, and so are in no other count. */
    long uncounted;

    private final Buffer buffer;
    private long ranAtClose = -1;

    Tally(Buffer buffer) {
        this.buffer = buffer;
    }

    long accepted() {
        return buffer.tail() + acceptedDirectly;
    }

    long pending() {
        return pending(ran());
    }

    /** Not for a subscription with runs. */
    long pendingWithoutAPlace() {
        return acceptedDirectly + buffer.freed() - handled - dropped - deadLettered;
    }

    SubscriptionStats stats() {
        long ran = ran();
        long pending = pending(ran);
        long allHandled = ran + handled;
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

    /** Stops counting the run, whose last call may yet return. Returns the inbox position of the first pending item. */
    long freeze() {
        ranAtClose = buffer.inbox.ran.value;
        return ranAtClose + buffer.inbox.pulled();
    }

    /** Takes a count that was read before the tail, so that the result is never negative. */
    private long pending(long ran) {
        return accepted() - ran - handled - dropped - deadLettered;
    }

    private long ran() {
        return ranAtClose >= 0 ? ranAtClose : buffer.inbox.ran.value;
    }
}
