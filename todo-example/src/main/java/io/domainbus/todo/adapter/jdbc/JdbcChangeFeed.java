package io.domainbus.todo.adapter.jdbc;

import io.domainbus.todo.application.ChangeFeed;
import java.util.List;

/** The table of todos, read through its index of revisions. */
public final class JdbcChangeFeed implements ChangeFeed {
    private final Database database;

    public JdbcChangeFeed(Database database) {
        this.database = database;
    }

    @Override
    public List<Entry> after(long revision, int limit) {
        return page("SELECT * FROM todos WHERE revision > ? ORDER BY revision LIMIT ?", revision, limit);
    }

    @Override
    public List<Entry> before(long revision, int limit) {
        return page("SELECT * FROM todos WHERE revision < ? ORDER BY revision DESC LIMIT ?", revision, limit);
    }

    @Override
    public boolean hasReached(String todoId, long revision) {
        return !page("SELECT * FROM todos WHERE id = ? AND revision >= ?", todoId, revision)
                .isEmpty();
    }

    private List<Entry> page(String sql, Object... parameters) {
        return database.query(sql, row -> new Entry(row.getLong("revision"), JdbcTodos.read(row)), parameters);
    }
}
