package io.domainbus.todo.adapter.memory;

import io.domainbus.todo.application.AuditLog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Histories on the heap. */
public final class InMemoryAuditLog implements AuditLog {
    private final Map<String, Map<Long, Entry>> entries = new HashMap<>();

    @Override
    public synchronized void append(String todoId, Entry entry) {
        entries.computeIfAbsent(todoId, id -> new LinkedHashMap<>()).putIfAbsent(entry.version(), entry);
    }

    @Override
    public synchronized List<Entry> entriesOf(String todoId) {
        return List.copyOf(entries.getOrDefault(todoId, Map.of()).values());
    }
}
