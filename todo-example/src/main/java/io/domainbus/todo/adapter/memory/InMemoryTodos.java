package io.domainbus.todo.adapter.memory;

import io.domainbus.EventPublisher;
import io.domainbus.todo.application.TodoRepository;
import io.domainbus.todo.domain.Todo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** Todos on the heap. A save publishes under a lock, and stores nothing if the publisher refuses. */
public final class InMemoryTodos implements TodoRepository {
    private final Map<String, Todo> todos = new ConcurrentSkipListMap<>();
    private final EventPublisher publisher;

    public InMemoryTodos(EventPublisher publisher) {
        this.publisher = publisher;
    }

    @Override
    public Optional<Todo> find(String id) {
        return Optional.ofNullable(todos.get(id));
    }

    @Override
    public List<Todo> all() {
        return List.copyOf(todos.values());
    }

    @Override
    public synchronized boolean save(Todo todo, Consumer<EventPublisher> publish) {
        if (find(todo.id()).map(Todo::version).orElse(0L) != todo.version() - 1) {
            return false;
        }
        publish.accept(publisher);
        todos.put(todo.id(), todo);
        return true;
    }
}
