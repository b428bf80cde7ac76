package io.domainbus.jdbc;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.domainbus.jackson.StoredJson;
import io.domainbus.support.Checks;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.StoredPartition;
import io.domainbus.sync.SyncStore;
import java.util.List;

/**
 * Keeps a sync's rows, checkpoints and unsettled events in the stores' database, each commit in one transaction. Values
 * are stored as JSON. Needs {@code event-bus-sync}. Safe to use from any thread; a call that reaches the database
 * blocks, and throws {@link StoreException} if the database fails.
 *
 * <p>An event is kept until it is settled, and a dead letter is. So give the bus {@link JdbcStores#deadLetters()}, unless
 * its handlers only keep state that they rebuild at each start.
 */
public final class JdbcSyncStore implements SyncStore {
    private final Database database;
    private final ObjectMapper values;

    private JdbcSyncStore(Database database, ObjectMapper values) {
        this.database = database;
        this.values = values;
    }

    /** Returns a store that maps values as {@link StoredJson} does. */
    public static JdbcSyncStore of(JdbcStores stores) {
        return of(stores, SyncJson.MAPPER);
    }

    /** Returns a store that maps values with the given mapper, which must read back what it writes. */
    public static JdbcSyncStore of(JdbcStores stores, ObjectMapper values) {
        return new JdbcSyncStore(Checks.notNull(stores, "stores").database(), Checks.notNull(values, "mapper"));
    }

    @Override
    public <T> StoredPartition<T> partition(PartitionId id, Class<T> type) {
        return new SyncPartition<>(database, id, new SyncJson.Values<>(values, type));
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
