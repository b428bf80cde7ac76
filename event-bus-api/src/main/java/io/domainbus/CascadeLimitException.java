package io.domainbus;

/** Thrown to an inline handler that would make a chain of follow-up events too deep or too large. */
public final class CascadeLimitException extends EventBusException {
    public CascadeLimitException(String message) {
        super(message);
    }
}
