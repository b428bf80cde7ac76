package io.domainbus.todo.application;

import io.domainbus.EventMetadata;
import io.domainbus.todo.domain.TodoEvent;

/** Records everything that happens to a todo. */
public final class Audit {
    private final AuditLog log;

    public Audit(AuditLog log) {
        this.log = log;
    }

    public void on(TodoEvent event) {
        EventMetadata about = event.metadata();
        String type = event.getClass().getSimpleName();
        log.append(
                event.aggregateId(),
                new AuditLog.Entry(
                        type, about.aggregateVersion(), event.title(), about.occurredAt(), about.correlationId()));
    }
}
