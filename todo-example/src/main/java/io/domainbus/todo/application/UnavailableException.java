package io.domainbus.todo.application;

/** The request cannot be served now, and may be repeated later. */
public final class UnavailableException extends RuntimeException {
    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
