package io.domainbus.todo.application;

import io.domainbus.EventMetadata;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.todo.domain.TodoEvent;

/** Records all that happens to a todo. The log ignores a version that it has, so a redelivery does no harm. */
@EventSubscriber(name = "audit", concurrency = 4)
public final class Audit {
    private final AuditLog log;

    public Audit(AuditLog log) {
        this.log = log;
    }

    @Subscribe
    void on(TodoEvent event) {
        EventMetadata about = event.metadata();
        String type = event.getClass().getSimpleName();
        log.append(
                event.aggregateId(),
                new AuditLog.Entry(
                        type, about.aggregateVersion(), event.title(), about.occurredAt(), about.correlationId()));
    }
}
