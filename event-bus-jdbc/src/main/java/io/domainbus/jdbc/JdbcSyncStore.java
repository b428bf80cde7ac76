package io.domainbus.jdbc;

import io.domainbus.EventCodec;
import io.domainbus.ValueCodec;
import io.domainbus.jdbc.sync.SyncPartition;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.support.Checks;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.StoredPartition;
import io.domainbus.sync.SyncStore;
import java.util.List;

/**
 * Keeps a sync's rows, checkpoints and unsettled events in the stores' database, each commit in one transaction. Values
 * are stored as JSON, and one that would not come back unchanged is refused. Needs {@code event-bus-sync}. Safe to use
 * from any thread; a call that reaches the database blocks, and throws {@link StoreException} if the database fails.
 *
 * <p>An event is kept until its handlers have settled it. If it becomes a dead letter that is only in memory, it and the
 * events after it are kept too, and published again at the next start. {@link JdbcStores#deadLetters()} spares that.
 *
 * <p>Pages are ordered by the UTF-8 bytes of the first 128 characters of the ids.
 */
public final class JdbcSyncStore implements SyncStore {
    private final Database database;
    private final SyncJson json;
    private final ValueCodec values;

    private JdbcSyncStore(Database database, SyncJson json, ValueCodec values) {
        this.database = database;
        this.json = json;
        this.values = values;
    }

    /** Returns a store that maps values with {@link EventCodec#values()} of the stores' codec. */
    public static JdbcSyncStore of(JdbcStores stores) {
        return of(stores, Checks.notNull(stores, "stores").codec().values());
    }

    /** Returns a store that maps values with the given codec, such as {@code JacksonValueCodec.of(mapper)}. */
    public static JdbcSyncStore of(JdbcStores stores, ValueCodec values) {
        SyncJson json = new SyncJson(Checks.notNull(stores, "stores").codec().values());
        return new JdbcSyncStore(stores.database(), json, Checks.notNull(values, "values"));
    }

    @Override
    public <T> StoredPartition<T> partition(PartitionId id, Class<T> type) {
        return new SyncPartition<>(database, id, json, values, type);
    }

    @Override
    public List<String> unsettledPartitions(String collection) {
        return database.read(sql -> sql.list("""
                SELECT partition_name FROM {prefix}sync_partitions
                WHERE id IN (SELECT partition_id FROM {prefix}sync_events)
                  AND collection = ? AND partition_name IS NOT NULL""", row -> Sql.text(row, "partition_name"), collection));
    }

    @Override
    public boolean durable() {
        return true;
    }
}
