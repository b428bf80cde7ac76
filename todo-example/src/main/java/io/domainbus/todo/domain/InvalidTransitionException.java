package io.domainbus.todo.domain;

/** The todo's status does not allow the command. */
public final class InvalidTransitionException extends RuntimeException {
    InvalidTransitionException(String message) {
        super(message);
    }
}
