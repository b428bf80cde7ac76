package io.domainbus;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * An event that one subscription gave up on, or parked behind one that it gave up on.
 *
 * @param subscription the subscription's name
 * @param event an {@link UndecodableEvent} if a durable queue cannot decode what it stored
 * @param error the latest failure; empty when the event was only parked
 * @param attemptedAt when it last failed, or was parked
 * @param retryCount how many attempts followed the first, redrives included
 * @param position its place in the queue, rising with age; 0 on a letter that did not come from the queue
 * @param retryable false if the retry policy allowed its error no retry, so that only an operator redrives it
 * @param headers what the {@link HeaderPropagator}s captured when the event was published
 */
public record DeadLetter(
        String subscription,
        DomainEvent event,
        Optional<HandlerError> error,
        Instant attemptedAt,
        int retryCount,
        long position,
        boolean retryable,
        Map<String, String> headers) {

    public DeadLetter {
        headers = Map.copyOf(headers);
    }

    /** Returns how many attempts its event has had, which is 0 if it was only parked. */
    public int attempts() {
        return error.isPresent() ? retryCount + 1 : 0;
    }

    /**
     * Returns what its error has in common with others of the same cause: the type and the first line of the message,
     * without numbers, ids and quoted text. It is empty if the event was only parked.
     */
    public String errorKind() {
        return error.map(ErrorKinds::of).orElse("");
    }

    /** Returns this letter at a place in the queue. */
    public DeadLetter at(long position) {
        return new DeadLetter(subscription, event, error, attemptedAt, retryCount, position, retryable, headers);
    }
}
