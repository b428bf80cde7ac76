package io.domainbus.spi;

import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;

/** Puts a handler's failure into words. */
public final class HandlerErrors {
    private static final int MESSAGE_LIMIT = 4_000;

    private HandlerErrors() {}

    /** Describes any error, also one with a huge message or a cyclic cause. */
    public static HandlerError of(String subscription, DomainEvent event, Throwable error) {
        String message = Text.clip(Failures.message(error), MESSAGE_LIMIT).replace('\0', '\uFFFD');
        return new HandlerError(
                subscription,
                EventNames.of(event),
                event.eventId(),
                error.getClass().getName(),
                message,
                Failures.stackTrace(error));
    }
}
