package io.domainbus;

import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.UUID;

/**
 * A handler's failure as text of bounded size, fit for any store.
 *
 * @param handlerName the subscription's name
 * @param eventName the event's {@link EventName}, else its simple class name
 * @param eventId the event's id
 * @param type the error's class name
 * @param message its message, empty if it had none: at most 4,000 characters, with each NUL replaced
 * @param stackTrace the top frames of the error and of its causes
 */
public record HandlerError(
        String handlerName, String eventName, UUID eventId, String type, String message, String stackTrace) {
    private static final int MESSAGE_LIMIT = 4_000;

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
