package io.domainbus.todo.application;

import io.domainbus.EventPublisher;
import io.domainbus.todo.domain.Todo;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Todos on the heap, whose events go straight to a publisher. */
final class InMemoryTodos implements TodoRepository {
    private final Map<String, Todo> todos = new HashMap<>();
    private final EventPublisher publisher;
    private Runnable rival = () -> {};

    InMemoryTodos(EventPublisher publisher) {
        this.publisher = publisher;
    }

    /** Lets another change in between the next command's load and its save. */
    void beforeNextSave(Runnable change) {
        rival = change;
    }

    @Override
    public Optional<Todo> find(String id) {
        return Optional.ofNullable(todos.get(id));
    }

    @Override
    public boolean save(Todo todo, Consumer<EventPublisher> publish) {
        Runnable first = rival;
        rival = () -> {};
        first.run();
        if (find(todo.id()).map(Todo::version).orElse(0L) != todo.version() - 1) {
            return false;
        }
        todos.put(todo.id(), todo);
        publish.accept(publisher);
        return true;
    }

    @Override
    public void save(Settings settings) {}
}
