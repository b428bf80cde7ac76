package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which of a transaction's rows are taken, and what each of its batches changed. Used once, by one thread. */
final class Merge<T> {
    /** One id's way through the transaction. */
    private static final class Entry {
        final @Nullable StoredRow stored;

        @Nullable
        StoredRow current;

        int takenInBatch;
        boolean existedBeforeBatch;

        Entry(@Nullable StoredRow stored) {
            this.stored = stored;
            this.current = stored;
        }

        boolean exists() {
            return current != null && !current.deleted();
        }
    }

    /** The ids that one batch changed. */
    record Changes(List<String> upserted, List<String> deleted) {
        boolean isEmpty() {
            return upserted.isEmpty() && deleted.isEmpty();
        }
    }

    private final StoredPartition<T> store;
    private final Map<String, Entry> entries;
    private int batches;
    private long growth;

    /** Takes the stored rows of the ids that will be offered. */
    Merge(StoredPartition<T> store, List<StoredRow> stored, int offers) {
        this.store = store;
        this.entries = new LinkedHashMap<>(offers * 2);
        stored.forEach(row -> entries.put(row.id(), new Entry(row)));
    }

    Changes offer(List<StoredRow> batch, Direction direction) {
        batches++;
        List<Entry> taken = new ArrayList<>(batch.size());
        for (StoredRow row : batch) {
            Entry entry = entries.computeIfAbsent(row.id(), id -> new Entry(null));
            StoredRow current = entry.current;
            if (current == null || supersedes(row, current, direction)) {
                if (entry.takenInBatch != batches) {
                    entry.takenInBatch = batches;
                    entry.existedBeforeBatch = entry.exists();
                    taken.add(entry);
                }
                entry.current = row;
            } else if (current.generation() < row.generation()) {
                entry.current = new StoredRow(row.id(), current.updateKey(), current.value(), row.generation());
            }
        }
        return changesOf(taken);
    }

    /** Returns by how many the rows that are not tombstones have grown. */
    long growth() {
        return growth;
    }

    List<StoredRow> added() {
        return toWrite(false);
    }

    List<StoredRow> replaced() {
        return toWrite(true);
    }

    /**
     * A backward page loses a tie because the tail may have overtaken it. It cannot have been overtaken by a row of an
     * earlier generation, so a reload repairs such a row, and one whose kind of key the backend has given up.
     */
    private boolean supersedes(StoredRow row, StoredRow current, Direction direction) {
        boolean reloaded = current.generation() < row.generation();
        if (reloaded && !row.updateKey().isSameKind(current.updateKey())) {
            return true;
        }
        row.updateKey().requireKindOf(current.updateKey(), row.id());
        int order = row.updateKey().compareTo(current.updateKey());
        if (order != 0) {
            return order > 0;
        }
        if (row.value() == null || current.value() == null) {
            return !current.deleted();
        }
        return (direction == Direction.FORWARD || reloaded) && !isSame(row.value(), current.value());
    }

    private boolean isSame(Object offered, Object stored) {
        try {
            return store.same(offered, stored);
        } catch (RuntimeException noLongerOfThisType) {
            return false;
        }
    }

    private Changes changesOf(List<Entry> taken) {
        Changes changes = new Changes(new ArrayList<>(taken.size()), new ArrayList<>());
        for (Entry entry : taken) {
            String id = requireNonNull(entry.current).id();
            if (entry.exists()) {
                changes.upserted().add(id);
                growth += entry.existedBeforeBatch ? 0 : 1;
            } else if (entry.existedBeforeBatch) {
                changes.deleted().add(id);
                growth--;
            }
        }
        return changes;
    }

    @SuppressWarnings("ReferenceEquality") // an untouched entry still holds the very row that was read
    private List<StoredRow> toWrite(boolean wasStored) {
        List<StoredRow> rows = new ArrayList<>();
        for (Entry entry : entries.values()) {
            if ((entry.stored != null) == wasStored && entry.current != entry.stored) {
                rows.add(requireNonNull(entry.current));
            }
        }
        return rows;
    }
}
