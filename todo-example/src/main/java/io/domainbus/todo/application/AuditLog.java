package io.domainbus.todo.application;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The port that keeps each todo's history. */
public interface AuditLog {
    /** Appends the entries together, except those of a version that their todo has. */
    void append(List<Map.Entry<String, Entry>> entriesWithTodoIds);

    /** Returns a todo's entries, oldest first. */
    List<Entry> entriesOf(String todoId);

    /** One event, as an auditor sees it. */
    record Entry(String type, long version, String title, Instant occurredAt, String correlationId) {}
}
