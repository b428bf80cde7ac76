package io.domainbus;

import java.time.Instant;
import java.util.Optional;

/**
 * Why an aggregate is not moving in one subscription. Times are approximate.
 *
 * @param event the event that holds up the others
 * @param state what is happening to it
 * @param since when it entered that state
 * @param attempts how many attempts have started
 * @param lastError the latest failure, if any
 * @param nextAttempt when it is next tried, unless that takes an operator or a call is running
 * @param waiting how many events wait behind it, in the buffer or parked
 */
public record StalledAggregate(
        DomainEvent event,
        State state,
        Instant since,
        int attempts,
        Optional<HandlerError> lastError,
        Optional<Instant> nextAttempt,
        long waiting) {

    /** The ways to be stuck. */
    public enum State {
        /** One call has been running for more than a second. */
        RUNNING_LONG,
        /** An attempt failed, and the next waits for its timer or its turn. */
        BACKING_OFF,
        /** The event is a dead letter, and later ones are parked behind it. */
        DEAD_LETTERED,
        /** The event stays in the buffer until the dead-letter queue takes it. If that has failed, its error is shown. */
        AWAITING_DEAD_LETTER_QUEUE
    }

    public String aggregateId() {
        return event.aggregateId();
    }
}
