package io.domainbus.todo.adapter.jdbc;

import io.domainbus.EventPublisher;
import io.domainbus.todo.application.Settings;
import io.domainbus.todo.application.TodoRepository;
import io.domainbus.todo.domain.Todo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;

/** Todos in a table. A todo commits together with its events, which go to the outbox. */
public final class JdbcTodos implements TodoRepository, AutoCloseable {
    private static final String SAVE_NEXT_VERSION = """
            INSERT INTO todos (id, title, status, version, revision)
            VALUES (?, ?, ?, ?, (SELECT revision FROM todo_list))
            ON CONFLICT (id) DO UPDATE
            SET title = excluded.title, status = excluded.status, version = excluded.version, revision = excluded.revision
            WHERE todos.version = excluded.version - 1
            """;

    private final Database database;
    private final GroupCommit commits;

    public JdbcTodos(Database database) {
        this.database = database;
        commits = new GroupCommit(database.stores());
    }

    @Override
    public Optional<Todo> find(String id) {
        return database.query("SELECT * FROM todos WHERE id = ?", JdbcTodos::read, id).stream()
                .findFirst();
    }

    @Override
    public boolean save(Todo todo, Consumer<EventPublisher> publish) {
        return commits.run(tx -> {
            // The row stays locked until the commit, so revisions appear in order. A sequence's need not, and a mirror
            // would then step over a change.
            Database.update(tx, "UPDATE todo_list SET revision = revision + 1");
            if (Database.update(
                            tx,
                            SAVE_NEXT_VERSION,
                            todo.id(),
                            todo.title(),
                            todo.status().name(),
                            todo.version())
                    == 0) {
                return false;
            }
            publish.accept(tx);
            return true;
        });
    }

    @Override
    public void save(Settings settings) {
        database.stores()
                .useTransaction(tx -> Database.update(tx, "UPDATE todo_list SET title = ?", settings.listTitle()));
    }

    @Override
    public void close() {
        commits.close();
    }

    static Todo read(ResultSet row) throws SQLException {
        Todo.Status status = Todo.Status.valueOf(row.getString("status"));
        return new Todo(row.getString("id"), row.getString("title"), status, row.getLong("version"));
    }
}
