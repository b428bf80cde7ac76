package io.domainbus.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The relay's statements on the outbox. Each reads or deletes through the primary key. */
interface OutboxTable {
    /** A page ends after this many rows, or once it holds this many bytes. */
    int PAGE_ROWS = 1_000;

    int PAGE_BYTES = 4 << 20;

    /** The same for a page of one aggregate. */
    int LANE_PAGE_ROWS = 256;

    int LANE_PAGE_BYTES = 256 << 10;

    String SELECT_WITH_SIZE = """
            SELECT *, length(data) + octet_length(aggregate_id) + octet_length(correlation_id)
                + coalesce(octet_length(causation_id), 0) + coalesce(octet_length(triggered_by), 0) AS size
            FROM {prefix}outbox""";
    String FENCE = " AND EXISTS (SELECT 1 FROM {prefix}lease WHERE name = 'relay' AND owner = ?)";

    static OutboxTable of(Database database) {
        return switch (database.dialect()) {
            case SQLITE -> new SqliteOutboxTable(database);
            case POSTGRESQL -> new PostgresOutboxTable(database);
        };
    }

    /** Reads the lowest rows among the unread ids, all in one snapshot. */
    Page read(UnreadIds unread);

    /** Reads an aggregate's lowest rows in a range of ids, ends included. */
    Page readAggregate(String aggregateId, long first, long last);

    /** Deletes the rows unless the lease has another owner, and returns how many went. */
    int delete(long[] ids, String owner);

    /** Names the open transactions that may have taken ids which lie below those of committed rows. */
    Set<String> openWriters();

    static Page page(ResultSet rows, int maxRows, int maxBytes) throws SQLException {
        List<OutboxRow> page = new ArrayList<>();
        long bytes = 0;
        while (bytes < maxBytes && rows.next()) {
            page.add(new OutboxRow(rows.getLong("id"), StoredEvent.read(rows)));
            bytes += rows.getLong("size");
        }
        return new Page(page, page.size() == maxRows || bytes >= maxBytes);
    }

    /** Rows in the order of their ids. More may follow a full page. */
    record Page(List<OutboxRow> rows, boolean full) {
        /** Returns the id up to which the page left nothing out. */
        long completeUpTo() {
            return full ? rows.get(rows.size() - 1).id() : Long.MAX_VALUE;
        }
    }
}
