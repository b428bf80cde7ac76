package io.domainbus.todo.application;

import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.todo.domain.TodoEvent.TodoCreated;

/** How many todos were ever created, completed and archived. */
public record Statistics(long created, long completed, long archived) {
    public static final Statistics NONE = new Statistics(0, 0, 0);

    /** Returns what an event adds. Adding is not idempotent, so each event must be added exactly once. */
    public static Statistics of(TodoEvent event) {
        return new Statistics(
                event instanceof TodoCreated ? 1 : 0,
                event instanceof TodoCompleted ? 1 : 0,
                event instanceof TodoArchived ? 1 : 0);
    }
}
