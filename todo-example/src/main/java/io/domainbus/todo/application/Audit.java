package io.domainbus.todo.application;

import io.domainbus.EventMetadata;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.todo.domain.TodoEvent;
import java.util.List;
import java.util.Map;

/**
 * Records all that happens to a todo. The log ignores a version that it has, so a redelivery does no harm. It takes
 * whatever events wait, so under load one commit serves many.
 */
@EventSubscriber(name = "audit")
public final class Audit {
    private final AuditLog log;

    public Audit(AuditLog log) {
        this.log = log;
    }

    @Subscribe
    void on(List<TodoEvent> events) {
        log.append(events.stream()
                .map(event -> Map.entry(event.aggregateId(), entryOf(event)))
                .toList());
    }

    private static AuditLog.Entry entryOf(TodoEvent event) {
        EventMetadata about = event.metadata();
        String type = event.getClass().getSimpleName();
        return new AuditLog.Entry(
                type, about.aggregateVersion(), event.title(), about.occurredAt(), about.correlationId());
    }
}
