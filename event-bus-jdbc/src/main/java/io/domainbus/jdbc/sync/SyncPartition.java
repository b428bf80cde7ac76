package io.domainbus.jdbc.sync;

import io.domainbus.ValueCodec;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Checkpoint;
import io.domainbus.sync.Commit;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.StoredPartition;
import io.domainbus.sync.StoredRow;
import io.domainbus.sync.SyncState;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a {@code JdbcSyncStore}. A commit first moves the checkpoint on from the revision before, which also
 * locks it against other writers, and then writes rows and events.
 */
public final class SyncPartition<T> implements StoredPartition<T> {
    /** Selects the rows or events of the partition whose key is bound. */
    static final String OF_PARTITION = "partition_id = (SELECT id FROM {prefix}sync_partitions WHERE name_key = ?)";

    /** The text that checkpoints and unsettled events are stored as. */
    public interface Json {
        String write(SyncState state);

        SyncState readState(String json);

        String write(BatchApplied event);

        BatchApplied readEvent(String json);
    }

    /** Rolls a commit back. */
    private static final class Refused extends RuntimeException {
        Refused() {
            super(null, null, false, false);
        }
    }

    private final Database database;
    private final PartitionId id;
    private final String key;
    private final Json json;
    private final ValueCodec values;
    private final Class<T> type;

    public SyncPartition(Database database, PartitionId id, Json json, ValueCodec values, Class<T> type) {
        this.database = database;
        this.id = id;
        this.key = StoredText.key(id.aggregateId());
        this.json = json;
        this.values = values;
        this.type = type;
    }

    @Override
    public Object encode(T value) {
        return StoredText.escape(values.encode(type, value));
    }

    @Override
    public T decode(Object stored) {
        try {
            return values.decode(type, StoredText.unescape((String) stored));
        } catch (IllegalArgumentException unreadable) {
            throw database.failure("Cannot read a value of '" + id + "'", unreadable);
        }
    }

    @Override
    public boolean same(Object stored, Object other) {
        return values.same(type, StoredText.unescape((String) stored), StoredText.unescape((String) other));
    }

    @Override
    public Checkpoint checkpoint() {
        return database.read(sql -> sql.one(
                        "SELECT revision, event_version, size, state FROM {prefix}sync_partitions WHERE name_key = ?",
                        row -> new Checkpoint(
                                row.getLong("revision"),
                                row.getLong("event_version"),
                                row.getLong("size"),
                                json.readState(Sql.text(row, "state"))),
                        key))
                .orElse(Checkpoint.NONE);
    }

    @Override
    public List<StoredRow> find(Collection<String> ids) {
        return database.read(sql -> SyncRows.find(sql, key, List.copyOf(ids)));
    }

    @Override
    public List<StoredRow> page(@Nullable String afterId, int limit) {
        return database.read(sql -> SyncRows.page(sql, key, afterId, limit));
    }

    @Override
    public List<StoredRow> unseen(long generation, @Nullable String afterId, int limit) {
        return database.read(sql -> SyncRows.unseen(sql, key, generation, afterId, limit));
    }

    @Override
    public boolean commit(Commit commit) {
        try {
            return database.ownTransaction(sql -> {
                long partition = advanceAndAdd(sql, commit).orElseThrow(Refused::new);
                SyncRows.replace(sql, database, partition, commit.replaced());
                SyncRows.remove(sql, partition, commit.removed());
                forgetEvents(sql, commit.settled());
                addEvents(sql, partition, commit.events());
                return true;
            });
        } catch (Refused refused) {
            return false;
        } catch (Exception failure) {
            throw database.failure("Cannot write to '" + id + "'", withoutValues(failure));
        }
    }

    @Override
    public List<BatchApplied> unsettled() {
        return database.read(sql -> sql.list(
                "SELECT event FROM {prefix}sync_events WHERE " + OF_PARTITION + " ORDER BY version",
                row -> json.readEvent(Sql.text(row, "event")),
                key));
    }

    @Override
    public void settle(long version) {
        database.write(sql -> forgetEvents(sql, version));
    }

    /** PostgreSQL's driver quotes a failed batch's values, which do not belong in a log, before the reason. */
    private static Exception withoutValues(Exception failure) {
        return failure instanceof BatchUpdateException batch && batch.getNextException() != null
                ? batch.getNextException()
                : failure;
    }

    /** Returns the partition's number, unless the checkpoint is stale or an added id is not new. */
    private Optional<Long> advanceAndAdd(Sql sql, Commit commit) throws SQLException {
        try {
            Optional<Long> partition = advance(sql, commit.checkpoint());
            return partition.isPresent() && SyncRows.add(sql, database, partition.get(), commit.added())
                    ? partition
                    : Optional.empty();
        } catch (SQLException failure) {
            if (database.tables().dialect().lists("duplicateKey", failure)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Stores the checkpoint, and returns the partition's number, unless the stored revision is not the one before. */
    private Optional<Long> advance(Sql sql, Checkpoint next) throws SQLException {
        String state = json.write(next.state());
        if (next.revision() == 1) {
            return numberAfter(sql, """
                    INSERT INTO {prefix}sync_partitions (name_key, collection, partition_name, revision, event_version, size, state)
                    VALUES (?, ?, ?, 1, ?, ?, ?) {unlessThere} {returningId}""", key, id.collection(), id.key(), next.eventVersion(), next.size(), state);
        }
        return numberAfter(sql, """
                UPDATE {prefix}sync_partitions SET revision = revision + 1, event_version = ?, size = ?, state = ?
                WHERE name_key = ? AND revision = ? {returningId}""", next.eventVersion(), next.size(), state, key, next.revision() - 1);
    }

    private Optional<Long> numberAfter(Sql sql, String write, @Nullable Object... values) throws SQLException {
        if (database.has("returningId")) {
            return sql.one(write, row -> row.getLong(1), values);
        }
        return sql.update(write, values) == 0
                ? Optional.empty()
                : sql.one("SELECT id FROM {prefix}sync_partitions WHERE name_key = ?", row -> row.getLong(1), key);
    }

    private int forgetEvents(Sql sql, long settled) throws SQLException {
        return sql.update("DELETE FROM {prefix}sync_events WHERE " + OF_PARTITION + " AND version <= ?", key, settled);
    }

    private void addEvents(Sql sql, long partition, List<BatchApplied> events) throws SQLException {
        if (events.isEmpty()) {
            return;
        }
        try (var insert =
                sql.prepare("INSERT INTO {prefix}sync_events (partition_id, version, event) VALUES (?, ?, ?)")) {
            for (BatchApplied event : events) {
                Sql.bind(insert, partition, event.aggregateVersion(), json.write(event))
                        .addBatch();
            }
            insert.executeBatch();
        }
    }
}
