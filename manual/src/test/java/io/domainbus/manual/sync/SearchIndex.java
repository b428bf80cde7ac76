package io.domainbus.manual.sync;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a handler builds from the events alone. It outlives the mirror's restarts, as an external index would. */
final class SearchIndex {
    final Map<String, Todo> todos = new ConcurrentHashMap<>();

    void update(Map<String, Todo> upserted, List<String> deleted) {
        todos.putAll(upserted);
        deleted.forEach(todos::remove);
    }
}
