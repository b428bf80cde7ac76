package io.domainbus.jdbc.sync;

import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.sync.StoredRow;
import io.domainbus.sync.UpdateKey;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements on a sync's rows. Each takes many rows at once: running a statement costs about as much as writing a
 * row, and preparing one grows with its length. A row's value arrives as stored text.
 */
final class SyncRows {
    private static final int ROWS_PER_WRITE = 25;
    private static final int IDS_PER_STATEMENT = 200;

    private static final String COLUMNS = "SELECT id_key, long_id, update_key, {value}, generation FROM ";
    private static final String SELECT = COLUMNS + "{prefix}sync_rows WHERE " + SyncPartition.OF_PARTITION;

    private static final String INTO =
            "INTO {prefix}sync_rows (partition_id, generation, id_key, long_id, update_key, {value}) ";

    private SyncRows() {}

    static List<StoredRow> find(Sql sql, String partition, List<String> ids) throws SQLException {
        List<StoredRow> found = new ArrayList<>();
        for (List<String> some : Sql.chunks(ids, IDS_PER_STATEMENT)) {
            String query = COLUMNS + among("rowsWithIds", some) + " AND " + SyncPartition.OF_PARTITION;
            found.addAll(sql.list(query, SyncRows::read, withKeys(partition, some)));
        }
        return found;
    }

    static List<StoredRow> page(Sql sql, String partition, @Nullable String afterId, int limit) throws SQLException {
        return sql.list(
                SELECT + " AND {value} IS NOT NULL" + after(afterId), SyncRows::read, partition, keyOf(afterId), limit);
    }

    static List<StoredRow> unseen(Sql sql, String partition, long generation, @Nullable String afterId, int limit)
            throws SQLException {
        return sql.list(
                SELECT + " AND generation < ?" + after(afterId),
                SyncRows::read,
                partition,
                generation,
                keyOf(afterId),
                limit);
    }

    /** Returns whether every id was new. A database that cannot pass over one that is not, fails. */
    static boolean add(Sql sql, Database database, long partition, List<StoredRow> rows) throws SQLException {
        return write(sql, database, partition, rows, "addRows");
    }

    static void replace(Sql sql, Database database, long partition, List<StoredRow> rows) throws SQLException {
        write(sql, database, partition, rows, "replaceRows");
    }

    static void remove(Sql sql, long partition, List<String> ids) throws SQLException {
        for (List<String> some : Sql.chunks(ids, IDS_PER_STATEMENT)) {
            sql.update(among("removeRows", some), withKeys(partition, some));
        }
    }

    /** Returns whether no row was passed over. The chunks of one length share a statement, and a round trip. */
    private static boolean write(Sql sql, Database database, long partition, List<StoredRow> rows, String fragment)
            throws SQLException {
        boolean bindsOnce = database.has("sharingRow");
        boolean all = true;
        for (Map.Entry<Integer, List<List<StoredRow>>> sameLength :
                chunksByLength(rows).entrySet()) {
            int length = sameLength.getKey();
            String source = "{beforeRows} "
                    + Sql.repeat(bindsOnce ? "{sharingRow}" : "(?, ?, ?, ?, ?, ?)", ", ", length) + " {afterRows}";
            try (PreparedStatement statement = sql.prepare("{" + fragment + " " + INTO + source + "}")) {
                for (List<StoredRow> chunk : sameLength.getValue()) {
                    bind(statement, partition, chunk, bindsOnce);
                    statement.addBatch();
                }
                all &= IntStream.of(statement.executeBatch())
                        .allMatch(count -> count == length || count == Statement.SUCCESS_NO_INFO);
            }
        }
        return all;
    }

    /** The rows of a chunk share their generation, which in practice all rows of a commit do. */
    private static Map<Integer, List<List<StoredRow>>> chunksByLength(List<StoredRow> rows) {
        Map<Integer, List<List<StoredRow>>> chunks = new HashMap<>();
        int from = 0;
        long size = 0;
        for (int to = 1; to <= rows.size(); to++) {
            size += rows.get(to - 1).value() instanceof String value ? value.length() : 0;
            if (to == rows.size()
                    || to - from == ROWS_PER_WRITE
                    || size > Sql.LARGE
                    || rows.get(to).generation() != rows.get(from).generation()) {
                chunks.computeIfAbsent(to - from, length -> new ArrayList<>()).add(rows.subList(from, to));
                from = to;
                size = 0;
            }
        }
        return chunks;
    }

    private static void bind(PreparedStatement statement, long partition, List<StoredRow> chunk, boolean once)
            throws SQLException {
        int parameter = 0;
        for (StoredRow row : chunk) {
            if (parameter == 0 || !once) {
                statement.setLong(++parameter, partition);
                statement.setLong(++parameter, row.generation());
            }
            String key = StoredText.key(row.id());
            statement.setString(++parameter, StoredText.escape(key));
            statement.setString(++parameter, key.equals(row.id()) ? null : StoredText.escape(row.id()));
            statement.setString(++parameter, StoredText.escape(row.updateKey().encode()));
            statement.setString(++parameter, (String) row.value());
        }
    }

    private static StoredRow read(ResultSet row) throws SQLException {
        String longId = row.getString(2);
        return new StoredRow(
                StoredText.unescape(longId != null ? longId : row.getString(1)),
                UpdateKey.decode(StoredText.unescape(row.getString(3))),
                row.getString(4),
                row.getLong(5));
    }

    /** The empty id is the least, so a first page starts at it and a later one after its predecessor. */
    private static String after(@Nullable String id) {
        return (id == null ? " AND id_key >= ?" : " AND id_key > ?") + " ORDER BY partition_id, id_key LIMIT ?";
    }

    private static String keyOf(@Nullable String id) {
        return id == null ? "" : StoredText.key(id);
    }

    private static String among(String fragment, List<String> ids) {
        return "{" + fragment + " " + Sql.repeat("?", ", ", ids.size()) + "}";
    }

    private static Object[] withKeys(Object partition, List<String> ids) {
        return Stream.concat(ids.stream().map(StoredText::key), Stream.of(partition))
                .toArray();
    }
}
