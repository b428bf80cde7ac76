package io.domainbus.todo.application;

import io.domainbus.todo.domain.Todo;
import java.util.List;
import java.util.Set;

/** The port that readers use. The origin answers from its database, a mirror from its replica. */
public interface TodoView {
    /** Returns the most recently created todos that have one of the statuses, oldest first. */
    List<Todo> last(int limit, Set<Todo.Status> statuses);

    Statistics statistics();

    Settings settings();
}
