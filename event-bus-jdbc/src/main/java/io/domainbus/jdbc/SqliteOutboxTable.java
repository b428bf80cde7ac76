package io.domainbus.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.Set;

/** SQLite has one writer at a time, so rows appear in the order of their ids, and a gap among them never fills. */
final class SqliteOutboxTable implements OutboxTable {
    private static final String SELECT = SELECT_WITH_SIZE + " WHERE ";

    private final Database database;

    SqliteOutboxTable(Database database) {
        this.database = database;
    }

    @Override
    public Page read(UnreadIds unread) {
        return query(SELECT + "id > ? ORDER BY id LIMIT " + PAGE_ROWS, PAGE_ROWS, PAGE_BYTES, unread.highestRead());
    }

    @Override
    public Page readAggregate(String aggregateId, long first, long last) {
        String query = SELECT + "id BETWEEN ? AND ? AND aggregate_id = ? ORDER BY id LIMIT " + LANE_PAGE_ROWS;
        return query(query, LANE_PAGE_ROWS, LANE_PAGE_BYTES, first, last, aggregateId);
    }

    @Override
    public int delete(long[] ids, String owner) {
        String delete = "DELETE FROM {prefix}outbox WHERE id IN (SELECT value FROM json_each(?))" + FENCE;
        return database.write(sql -> sql.update(delete, Arrays.toString(ids), owner));
    }

    @Override
    public Set<String> openWriters() {
        return Set.of();
    }

    private Page query(String query, int maxRows, int maxBytes, Object... values) {
        return database.read(sql -> {
            try (PreparedStatement statement = sql.prepare(query);
                    ResultSet rows = Sql.bind(statement, values).executeQuery()) {
                return OutboxTable.page(rows, maxRows, maxBytes);
            }
        });
    }
}
