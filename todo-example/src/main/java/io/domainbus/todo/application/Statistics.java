package io.domainbus.todo.application;

import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.todo.domain.TodoEvent.TodoCreated;
import java.util.List;

/** How many todos were ever created, completed and archived. */
public record Statistics(long created, long completed, long archived) {
    public static final Statistics NONE = new Statistics(0, 0, 0);

    /** Returns what events add. Adding is not idempotent, so each event must be added exactly once. */
    public static Statistics of(List<TodoEvent> events) {
        return new Statistics(
                events.stream().filter(TodoCreated.class::isInstance).count(),
                events.stream().filter(TodoCompleted.class::isInstance).count(),
                events.stream().filter(TodoArchived.class::isInstance).count());
    }
}
