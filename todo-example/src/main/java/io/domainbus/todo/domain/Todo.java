package io.domainbus.todo.domain;

import io.domainbus.EventMetadata;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.todo.domain.TodoEvent.TodoCreated;
import io.domainbus.todo.domain.TodoEvent.TodoTitleChanged;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** The aggregate. It is immutable: a command returns the next state together with the events that led to it. */
public record Todo(String id, String title, Status status, long version) {
    /** An open todo can be completed, either can be archived, and an archived one never changes. */
    public enum Status {
        OPEN,
        COMPLETED,
        ARCHIVED
    }

    /** What a command did. It has no events if there was nothing to do. */
    public record Change(Todo todo, List<TodoEvent> events) {}

    public static Change create(String id, Title title, Clock clock) {
        return new Todo(id, "", Status.OPEN, 0).become(title.text(), Status.OPEN, TodoCreated::new, clock);
    }

    public Change rename(Title newTitle, Clock clock) {
        refuseIf(status == Status.ARCHIVED, "rename");
        return newTitle.text().equals(title)
                ? new Change(this, List.of())
                : become(newTitle.text(), status, TodoTitleChanged::new, clock);
    }

    public Change complete(Clock clock) {
        refuseIf(status != Status.OPEN, "complete");
        return become(title, Status.COMPLETED, TodoCompleted::new, clock);
    }

    public Change archive(Clock clock) {
        refuseIf(status == Status.ARCHIVED, "archive");
        return become(title, Status.ARCHIVED, TodoArchived::new, clock);
    }

    private Change become(
            String newTitle, Status newStatus, BiFunction<EventMetadata, String, TodoEvent> event, Clock clock) {
        Todo next = new Todo(id, newTitle, newStatus, version + 1);
        return new Change(next, List.of(event.apply(EventMetadata.of(id, next.version, clock), newTitle)));
    }

    private void refuseIf(boolean forbidden, String command) {
        if (forbidden) {
            throw new InvalidTransitionException("Cannot %s a todo that is already %s"
                    .formatted(command, status.name().toLowerCase(Locale.ROOT)));
        }
    }
}
