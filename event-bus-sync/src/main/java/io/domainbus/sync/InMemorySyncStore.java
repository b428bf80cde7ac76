package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.sync.support.FieldComparison;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps each partition in a hash map, under the partition's lock. */
final class InMemorySyncStore implements SyncStore {
    private final ConcurrentMap<PartitionId, Table> tables = new ConcurrentHashMap<>();

    @Override
    public <T> StoredPartition<T> partition(PartitionId id, Class<T> type) {
        return new Access<>(id, type);
    }

    @Override
    public List<String> unsettledPartitions(String collection) {
        List<String> keys = new ArrayList<>();
        tables.forEach((id, table) -> {
            if (id.key() != null
                    && id.collection().equals(collection)
                    && !table.unsettled().isEmpty()) {
                keys.add(id.key());
            }
        });
        return keys;
    }

    @Override
    public boolean durable() {
        return false;
    }

    /** Makes its table on the first write, so that looking at unknown partitions leaves nothing behind. */
    private final class Access<T> implements StoredPartition<T> {
        private final PartitionId id;
        private final Class<T> type;

        Access(PartitionId id, Class<T> type) {
            this.id = id;
            this.type = type;
        }

        @Override
        public Object encode(T value) {
            return value;
        }

        @Override
        public T decode(Object stored) {
            return type.cast(stored);
        }

        /** In doubt they differ: that costs one more event, while a change that is overlooked is lost for good. */
        @Override
        public boolean same(Object stored, Object other) {
            return Objects.deepEquals(stored, other) && new FieldComparison().same(stored, other);
        }

        @Override
        public Checkpoint checkpoint() {
            return table().checkpoint();
        }

        @Override
        public List<StoredRow> find(Collection<String> ids) {
            return table().find(ids);
        }

        @Override
        public List<StoredRow> page(@Nullable String afterId, int limit) {
            return table().scan(afterId, limit, row -> !row.deleted());
        }

        @Override
        public List<StoredRow> unseen(long generation, @Nullable String afterId, int limit) {
            return table().scan(afterId, limit, row -> row.generation() < generation);
        }

        @Override
        public boolean commit(Commit commit) {
            return tables.computeIfAbsent(id, absent -> new Table()).commit(commit);
        }

        @Override
        public List<BatchApplied> unsettled() {
            return table().unsettled();
        }

        @Override
        public void settle(long version) {
            table().settle(version);
        }

        private Table table() {
            return Objects.requireNonNullElseGet(tables.get(id), Table::new);
        }
    }

    private static final class Table {
        private final Map<String, StoredRow> rows = new HashMap<>();
        private final Deque<BatchApplied> events = new ArrayDeque<>();
        private Checkpoint checkpoint = Checkpoint.NONE;

        /** Built by the first scan, so that a table which is only read by id never pays for order. */
        private @Nullable NavigableSet<String> sortedIds;

        synchronized Checkpoint checkpoint() {
            return checkpoint;
        }

        synchronized List<StoredRow> find(Collection<String> ids) {
            return ids.stream().map(rows::get).filter(Objects::nonNull).toList();
        }

        synchronized List<StoredRow> scan(@Nullable String afterId, int limit, Predicate<StoredRow> wanted) {
            if (sortedIds == null) {
                sortedIds = new TreeSet<>(rows.keySet());
            }
            // Not a stream: a tail set's spliterator counts all its elements first.
            Iterator<String> ids = (afterId == null ? sortedIds : sortedIds.tailSet(afterId, false)).iterator();
            List<StoredRow> found = new ArrayList<>();
            while (found.size() < limit && ids.hasNext()) {
                StoredRow row = requireNonNull(rows.get(ids.next()));
                if (wanted.test(row)) {
                    found.add(row);
                }
            }
            return found;
        }

        synchronized boolean commit(Commit commit) {
            if (commit.checkpoint().revision() != checkpoint.revision() + 1
                    || commit.added().stream().anyMatch(row -> rows.containsKey(row.id()))) {
                return false;
            }
            commit.added().forEach(row -> rows.put(row.id(), row));
            commit.replaced().forEach(row -> rows.put(row.id(), row));
            commit.removed().forEach(rows::remove);
            if (sortedIds != null) {
                commit.added().stream().map(StoredRow::id).forEach(sortedIds::add);
                commit.removed().forEach(sortedIds::remove);
            }
            settle(commit.settled());
            events.addAll(commit.events());
            checkpoint = commit.checkpoint();
            return true;
        }

        synchronized List<BatchApplied> unsettled() {
            return List.copyOf(events);
        }

        synchronized void settle(long version) {
            events.removeIf(event -> event.aggregateVersion() <= version);
        }
    }
}
