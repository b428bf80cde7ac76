package io.domainbus.todo.application;

import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import java.io.IOException;

/** Tells people when a todo is completed. */
public final class Notifications {
    private final Notifier notifier;

    public Notifications(Notifier notifier) {
        this.notifier = notifier;
    }

    public void on(TodoCompleted event) throws IOException {
        notifier.send("Completed: " + event.title());
    }
}
