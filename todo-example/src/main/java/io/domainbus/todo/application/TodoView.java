package io.domainbus.todo.application;

import io.domainbus.todo.domain.Todo;
import java.util.List;

/** The port that readers use. The origin answers from its database, a mirror from its replica. */
public interface TodoView {
    /** Returns the most recently created todos, oldest first. */
    List<Todo> last(int limit);

    Statistics statistics();

    Settings settings();
}
