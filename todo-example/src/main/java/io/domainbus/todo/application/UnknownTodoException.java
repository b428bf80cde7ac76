package io.domainbus.todo.application;

/** No todo has the id. */
public final class UnknownTodoException extends RuntimeException {
    public UnknownTodoException(String id) {
        super("No todo has the id '" + id + "'");
    }
}
