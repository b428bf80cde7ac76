package io.domainbus.vertx;

import io.domainbus.ContextPropagator.Captured;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.Registration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One event for one subscription, and how its attempts have gone. Guarded by the lanes' lock once accepted. */
final class Delivery {
    enum State {
        /** Accepted, and not yet taken to its lane. */
        IN_INBOX,
        /** In its lane, with no attempt made. */
        WAITING,
        /** Being stored behind its aggregate's letters, with no attempt made. */
        PARKING,
        /** Running, or due to run again. */
        STARTED,
        /** Failed, and waiting for the verdict or the retry timer. */
        BACKING_OFF,
        /** Failed for the last time, and not yet stored. */
        EXHAUSTED,
        /** A redriven letter that succeeded, and is not yet removed from the queue. */
        REDRIVEN,
        SETTLED
    }

    /** Takes the slot of a delivery that was withdrawn in the inbox, so that its event can be collected. */
    static final Delivery WITHDRAWN = new Delivery(
            () -> {
                throw new AssertionError("withdrawn");
            },
            null,
            null);

    static {
        WITHDRAWN.state = State.SETTLED;
    }

    final DomainEvent event;
    final @Nullable Captured context;
    final @Nullable Settlement settlement;

    State state = State.IN_INBOX;
    /** Whether it takes up a place in the buffer. */
    boolean holdsPlace;
    /** The letter that this delivery redrives, if any. */
    @Nullable
    DeadLetter letter;

    int attempts;

    @Nullable
    Failure failure;

    @Nullable
    Registration retryTimer;

    Delivery(DomainEvent event, @Nullable Captured context, @Nullable Settlement settlement) {
        this.event = event;
        this.context = context;
        this.settlement = settlement;
    }

    static Delivery redriving(DeadLetter letter) {
        Delivery delivery = new Delivery(letter.event(), null, null);
        delivery.state = State.WAITING;
        delivery.letter = letter;
        delivery.attempts = attemptsAt(letter);
        return delivery;
    }

    static int attemptsAt(DeadLetter letter) {
        return letter.error().isPresent() ? letter.retryCount() + 1 : 0;
    }

    static Delivery of(Object item) {
        return item instanceof Delivery delivery ? delivery : new Delivery((DomainEvent) item, null, null);
    }

    static DomainEvent eventOf(Object item) {
        return item instanceof Delivery delivery ? delivery.event : (DomainEvent) item;
    }

    /** Returns whether an inbox item may be, or has been, taken back by its publisher, and so is read under the lock. */
    static boolean canBeWithdrawn(Object item) {
        return item instanceof Delivery delivery && (delivery.settlement != null || delivery == WITHDRAWN);
    }

    boolean canRun() {
        return state == State.WAITING || state == State.PARKING || state == State.STARTED;
    }

    /**
     * The latest failed attempt.
     *
     * @param description ready for the last attempt; for the others, whose errors few ever look at, made on demand
     * @param retryable whether the policy retries such an error at all
     * @param nextAttempt null if it was the last
     */
    record Failure(
            Throwable error,
            Supplier<HandlerError> description,
            Instant at,
            boolean retryable,
            @Nullable Instant nextAttempt) {}
}
