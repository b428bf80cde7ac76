package io.domainbus.core.dispatch;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.support.PackedError;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why the {@link Letters} hold an aggregate up. All but {@code blocked} is for operators.
 *
 * @param blocked whether the lane must wait until it is called, instead of bringing its events to be parked
 * @param first the letter that the rest are parked behind, if any
 * @param letters how many letters the aggregate has
 * @param storeError what the dead-letter queue threw, if that is what blocks it
 * @param nextAttempt when that write is repeated, or else when the next automatic redrive is due
 */
public record Hold(
        boolean blocked,
        @Nullable First first,
        long letters,

        @Nullable Throwable storeError,
        @Nullable Instant nextAttempt) {

    /** A durable queue has letters of the aggregate. Only a lane with deliveries remembers so; see {@link Suspects}. */
    public static final Hold IN_QUEUE = new Hold(false, null, 0, null, null);

    /** As {@link #IN_QUEUE}, but the queue has yet to be asked. */
    static final Hold SUSPECTED = new Hold(false, null, 0, null, null);

    @SuppressWarnings("ReferenceEquality") // the two constants are equal to other holds
    boolean keepsLane() {
        return this != IN_QUEUE && this != SUSPECTED;
    }

    /** What is remembered of a letter, kept small. */
    public record First(
            DomainEvent event,
            Instant at,
            int attempts,
            @Nullable PackedError packed) {

        public static First of(DeadLetter letter) {
            PackedError packed = letter.error()
                    .map(e -> new PackedError(
                            e.handlerName(), e.eventName(), e.eventId(), e.type(), e.message(), e.stackTrace()))
                    .orElse(null);
            return new First(letter.event(), letter.attemptedAt(), letter.attempts(), packed);
        }

        Optional<HandlerError> error() {
            return Optional.ofNullable(packed).map(each -> each.unpack(HandlerError::new));
        }
    }
}
