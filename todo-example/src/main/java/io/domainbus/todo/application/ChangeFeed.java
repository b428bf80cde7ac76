package io.domainbus.todo.application;

import io.domainbus.todo.domain.Todo;
import java.util.List;

/** The port that lists todos in the order of their latest changes, so that a mirror can follow them. */
public interface ChangeFeed {
    /** Returns the todos changed after a revision, oldest change first. */
    List<Entry> after(long revision, int limit);

    /** Returns the todos last changed before a revision, newest change first. */
    List<Entry> before(long revision, int limit);

    /** Returns whether the todo has reached the revision. If not, the caller has the two from another database. */
    boolean hasReached(String todoId, long revision);

    /** A todo as its latest change left it. Revisions number the changes of all todos, in commit order. */
    record Entry(long revision, Todo todo) {}
}
