package io.domainbus;

import org.jspecify.annotations.Nullable;

/** The root of the exceptions that Domainbus throws for reasons other than a bad argument. */
public class EventBusException extends RuntimeException {
    public EventBusException(String message) {
        super(message);
    }

    public EventBusException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
