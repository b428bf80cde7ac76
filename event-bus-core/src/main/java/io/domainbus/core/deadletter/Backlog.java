package io.domainbus.core.deadletter;

import io.domainbus.Registration;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Hold;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What this instance knows of one aggregate's letters in one subscription, and what it has been asked to do with them. */
final class Backlog {

    /** The queue has refused a write or a claim so many times in a row, and is asked again when the timer runs. */
    record Block(int refusals, @Nullable Throwable error, Instant until, Registration timer) {}

    final String aggregateId;

    /** Whether later events wait behind its letters. */
    boolean parked;

    /** The letter that they wait behind, unless only a durable queue knows it. */
    Hold.@Nullable First first;

    long letters;

    /** Whether it has a letter that is to be redriven automatically. */
    boolean healable;

    /** The automatic redrives that have come due since a letter last succeeded. */
    int heals;

    /** Its place in the {@link HeapPlan}. */
    HeapPlan.@Nullable Ticket ticket;

    /** Whether its last automatic redrive came early, because another aggregate's had succeeded. */
    boolean hurried;

    /** Where events are not parked: the position of the letter at which the last automatic redrive failed. */
    long passed;

    @Nullable
    Errand errand;

    @Nullable
    Block block;

    /** A delivery whose write threw, and which the queue may have stored all the same. */
    @Nullable
    Delivery unsure;

    Backlog(String aggregateId) {
        this.aggregateId = aggregateId;
    }

    Errand errand() {
        if (errand == null) {
            errand = new Errand();
        }
        return errand;
    }

    /** Hears that the queue has no letter of it. */
    void emptied() {
        parked = false;
        first = null;
        letters = 0;
        healable = false;
        heals = 0;
        hurried = false;
    }

    /** Ends its wait for the queue, and returns how often that has refused in a row. */
    int unblock() {
        Block ended = block;
        block = null;
        if (ended == null) {
            return 0;
        }
        ended.timer.close();
        return ended.refusals;
    }

    boolean isSpent() {
        return first == null && errand == null && block == null && !healable && ticket == null;
    }

    @Nullable
    Hold hold() {
        if (block != null) {
            return new Hold(true, first, letters, block.error, block.until);
        }
        if (first != null || (errand != null && !errand.awaitsFollowUps())) {
            return new Hold(false, first, letters, null, ticket != null ? ticket.time() : null);
        }
        return parked ? Hold.IN_QUEUE : null;
    }
}
