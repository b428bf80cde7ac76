package io.domainbus;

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
        String handlerName, String eventName, UUID eventId, String type, String message, String stackTrace) {}
