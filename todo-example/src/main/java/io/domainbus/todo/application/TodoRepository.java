package io.domainbus.todo.application;

import io.domainbus.EventPublisher;
import io.domainbus.todo.domain.Todo;
import java.util.Optional;
import java.util.function.Consumer;

/** The port that keeps todos. */
public interface TodoRepository {
    Optional<Todo> find(String id);

    /**
     * Stores a todo in place of the version before it, and runs {@code publish}: both or neither. No later version is
     * stored meanwhile, so events are published in version order.
     *
     * @return false, having done nothing, if another change has taken that version
     */
    boolean save(Todo todo, Consumer<EventPublisher> publish);

    void save(Settings settings);
}
