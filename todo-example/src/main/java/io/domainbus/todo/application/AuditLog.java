package io.domainbus.todo.application;

import java.time.Instant;
import java.util.List;

/** The port that keeps each todo's history. */
public interface AuditLog {
    /** Appends an entry, unless the todo has one of that version. */
    void append(String todoId, Entry entry);

    /** Returns a todo's entries, oldest first. */
    List<Entry> entriesOf(String todoId);

    /** One event, as an auditor sees it. */
    record Entry(String type, long version, String title, Instant occurredAt, String correlationId) {}
}
