package io.domainbus;

/**
 * Thrown to an inline handler that would make a chain of follow-up events too deep or too large.
 *
 * <p>The limits are a depth of 100, and a million events.
 */
public final class CascadeLimitException extends EventBusException {
    public CascadeLimitException(String message) {
        super(message);
    }
}
