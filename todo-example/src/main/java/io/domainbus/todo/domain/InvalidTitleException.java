package io.domainbus.todo.domain;

/** The text cannot be a {@link Title}. */
public final class InvalidTitleException extends RuntimeException {
    InvalidTitleException(String problem) {
        super("The title " + problem);
    }
}
