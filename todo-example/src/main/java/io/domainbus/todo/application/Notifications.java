package io.domainbus.todo.application;

import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import java.io.IOException;

/**
 * Tells people when a todo is completed or archived. One object is one subscription, so nobody hears "archived" before
 * "completed", even if the first message has to wait in the dead-letter queue.
 */
@EventSubscriber(
        name = "notifications",
        capacity = 256,
        concurrency = 4,
        retries = 3,
        retryDelay = "PT0.5S",
        timeout = "PT10S")
public final class Notifications {
    private final Notifier notifier;
    private final EventPublisher events;

    public Notifications(Notifier notifier, EventPublisher events) {
        this.notifier = notifier;
        this.events = events;
    }

    @Subscribe
    void on(TodoCompleted event) throws IOException {
        send("Completed: " + event.title(), event);
    }

    @Subscribe
    void on(TodoArchived event) throws IOException {
        send("Archived: " + event.title(), event);
    }

    private void send(String message, TodoEvent cause) throws IOException {
        notifier.send(message);
        EventMetadata metadata = EventMetadata.of("notification-" + cause.eventId(), 1);
        events.publish(new NotificationSent(metadata.causedBy(cause), message));
    }
}
