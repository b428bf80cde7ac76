package io.domainbus.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** PostgreSQL hands out ids at insert and shows them at commit, so each read also looks into the gaps. */
final class PostgresOutboxTable implements OutboxTable {
    /**
     * Holds for the statement that follows it. A queue's statistics are always stale: a plan made while it was empty
     * would scan a whole backlog for each page.
     */
    private static final String BY_INDEX = """
            SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                   set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true);
            """;

    private static final String READ = withinBytes(PAGE_BYTES, """
            SELECT found.* FROM unnest(?, ?) WITH ORDINALITY AS unread (low, high, place),
                LATERAL (%s WHERE id BETWEEN low AND high ORDER BY id LIMIT %d) AS found
            ORDER BY place, id LIMIT %2$d
            """.formatted(SELECT_WITH_SIZE, PAGE_ROWS));

    private static final String READ_AGGREGATE = withinBytes(
            LANE_PAGE_BYTES,
            SELECT_WITH_SIZE + " WHERE id BETWEEN ? AND ? AND aggregate_id = ? ORDER BY id LIMIT " + LANE_PAGE_ROWS);

    private final Database database;

    PostgresOutboxTable(Database database) {
        this.database = database;
    }

    @Override
    public Page read(UnreadIds unread) {
        return byIndex(
                READ,
                done -> OutboxTable.page(done.getResultSet(), PAGE_ROWS, PAGE_BYTES),
                unread.lows(),
                unread.highs());
    }

    @Override
    public Page readAggregate(String aggregateId, long first, long last) {
        return byIndex(
                READ_AGGREGATE,
                done -> OutboxTable.page(done.getResultSet(), LANE_PAGE_ROWS, LANE_PAGE_BYTES),
                first,
                last,
                aggregateId);
    }

    @Override
    public int delete(long[] ids, String owner) {
        return byIndex(
                BY_INDEX + "DELETE FROM {prefix}outbox WHERE id = ANY (?)" + FENCE,
                Statement::getUpdateCount,
                ids,
                owner);
    }

    /** An insert locks the table before it takes an id, and keeps the lock until its rows are visible or void. */
    @Override
    public Set<String> openWriters() {
        return Set.copyOf(database.read(sql -> sql.list("""
                SELECT CASE WHEN pid IS NULL THEN ? ELSE virtualtransaction END FROM pg_locks
                WHERE relation = to_regclass('{prefix}outbox') AND mode = 'RowExclusiveLock'
                  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                """, row -> row.getString(1), UnreadIds.UNKNOWN_WRITER)));
    }

    /** The driver loads a whole result, so the server has to cut a page of large events short. */
    private static String withinBytes(int maxBytes, String query) {
        return BY_INDEX + """
                SELECT * FROM (
                    SELECT *, sum(size) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - size AS preceding_bytes
                    FROM (%s) AS page) AS sized
                WHERE preceding_bytes < %d ORDER BY id
                """.formatted(query, maxBytes);
    }

    private <T> T byIndex(String statements, Result<T> result, Object... values) {
        return database.read(sql -> {
            try (PreparedStatement statement = sql.prepare(statements)) {
                Sql.bind(statement, values).execute();
                statement.getMoreResults();
                return result.of(statement);
            }
        });
    }

    private interface Result<T> {
        T of(Statement done) throws SQLException;
    }
}
