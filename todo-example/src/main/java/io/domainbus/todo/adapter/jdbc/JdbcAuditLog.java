package io.domainbus.todo.adapter.jdbc;

import io.domainbus.todo.application.AuditLog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Histories in a table. */
public final class JdbcAuditLog implements AuditLog {
    private static final String APPEND = """
            INSERT INTO todo_audit (todo_id, type, version, title, occurred_at, correlation_id)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
            """;

    private final Database database;

    public JdbcAuditLog(Database database) {
        this.database = database;
    }

    @Override
    public void append(List<Map.Entry<String, Entry>> entriesWithTodoIds) {
        database.stores().useTransaction(tx -> {
            for (Map.Entry<String, Entry> each : entriesWithTodoIds) {
                Entry entry = each.getValue();
                String time = entry.occurredAt().toString();
                Database.update(
                        tx,
                        APPEND,
                        each.getKey(),
                        entry.type(),
                        entry.version(),
                        entry.title(),
                        time,
                        entry.correlationId());
            }
        });
    }

    @Override
    public List<Entry> entriesOf(String todoId) {
        return database.query(
                "SELECT * FROM todo_audit WHERE todo_id = ? ORDER BY version", JdbcAuditLog::read, todoId);
    }

    private static Entry read(ResultSet row) throws SQLException {
        return new Entry(
                row.getString("type"),
                row.getLong("version"),
                row.getString("title"),
                Instant.parse(row.getString("occurred_at")),
                row.getString("correlation_id"));
    }
}
