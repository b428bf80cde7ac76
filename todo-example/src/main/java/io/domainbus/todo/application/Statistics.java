package io.domainbus.todo.application;

import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.todo.domain.TodoEvent.TodoCreated;

/** How many todos were ever created, completed and archived. */
public record Statistics(long created, long completed, long archived) {
    public static final Statistics NONE = new Statistics(0, 0, 0);

    /** Returns these counts with the event counted. */
    public Statistics after(TodoEvent event) {
        return new Statistics(
                created + (event instanceof TodoCreated ? 1 : 0),
                completed + (event instanceof TodoCompleted ? 1 : 0),
                archived + (event instanceof TodoArchived ? 1 : 0));
    }
}
