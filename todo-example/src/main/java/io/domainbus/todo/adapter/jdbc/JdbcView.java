package io.domainbus.todo.adapter.jdbc;

import io.domainbus.jdbc.Tx;
import io.domainbus.todo.application.Settings;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.application.TodoView;
import io.domainbus.todo.domain.Todo;
import io.domainbus.todo.domain.TodoEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What the origin's readers see. */
public final class JdbcView implements TodoView {
    private final Database database;

    public JdbcView(Database database) {
        this.database = database;
    }

    /** Adds events to the statistics, in the transaction that marks them as processed. */
    public static void count(List<TodoEvent> events, Tx tx) throws SQLException {
        Statistics added = Statistics.of(events);
        String sql =
                "UPDATE todo_statistics SET created = created + ?, completed = completed + ?, archived = archived + ?";
        Database.update(tx, sql, added.created(), added.completed(), added.archived());
    }

    @Override
    public List<Todo> last(int limit, Set<Todo.Status> statuses) {
        String names = statuses.stream().map(status -> "'" + status + "'").collect(Collectors.joining(", "));
        String sql =
                "SELECT * FROM (SELECT * FROM todos WHERE status IN (%s) ORDER BY id DESC LIMIT ?) AS newest ORDER BY id"
                        .formatted(names);
        return database.query(sql, JdbcTodos::read, limit);
    }

    @Override
    public Statistics statistics() {
        String sql = "SELECT created, completed, archived FROM todo_statistics";
        return database.query(sql, row -> new Statistics(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0);
    }

    @Override
    public Settings settings() {
        return database.query("SELECT title FROM todo_list", row -> new Settings(row.getString(1)))
                .get(0);
    }
}
