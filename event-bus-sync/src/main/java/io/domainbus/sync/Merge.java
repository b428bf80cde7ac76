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

    /**
     * The ids that one batch changed.
     *
     * @param oldestNews the least key among the versions that were unknown, or had not been seen in this generation
     */
    record Changes(
            List<String> upserted,
            List<String> deleted,
            @Nullable UpdateKey oldestNews) {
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

    /** Takes a batch into a partition that is in that state. */
    Changes offer(List<StoredRow> batch, Precedence precedence, SyncState state) {
        batches++;
        boolean reconciling = precedence == Precedence.RECONCILING;
        long generation = reconciling ? state.seenFrom() : state.generation();
        // What was read before a reload or a reconciliation began has no say against what is read for it,
        // whatever its key.
        long outdatedBelow = reconciling || !state.isReconciled() ? state.generation() : 0;
        List<Entry> taken = new ArrayList<>(batch.size());
        UpdateKey oldestNews = null;
        for (StoredRow row : batch) {
            Entry entry = entries.computeIfAbsent(row.id(), id -> new Entry(null));
            StoredRow current = entry.current;
            if (current == null
                    || current.generation() < generation
                    || !current.updateKey().equals(row.updateKey())) {
                oldestNews =
                        oldestNews == null || row.updateKey().compareTo(oldestNews) < 0 ? row.updateKey() : oldestNews;
            }
            if (current == null
                    || supersedes(
                            row, current, current.generation() < outdatedBelow ? Precedence.LATEST : precedence)) {
                if (entry.takenInBatch != batches) {
                    entry.takenInBatch = batches;
                    entry.existedBeforeBatch = entry.exists();
                    taken.add(entry);
                }
                entry.current = seenIn(current == null ? generation : Math.max(generation, current.generation()), row);
            } else if (current.generation() < generation && isSame(row, current)) {
                entry.current = seenIn(generation, current);
            }
        }
        return changesOf(taken, oldestNews);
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

    private static StoredRow seenIn(long generation, StoredRow row) {
        return row.generation() == generation ? row : new StoredRow(row.id(), row.updateKey(), row.value(), generation);
    }

    private boolean supersedes(StoredRow row, StoredRow current, Precedence precedence) {
        if (precedence == Precedence.LATEST) {
            return !isSame(row, current);
        }
        row.updateKey().requireKindOf(current.updateKey(), row.id());
        int order = row.updateKey().compareTo(current.updateKey());
        if (order != 0) {
            return order > 0;
        }
        if ((row.deleted() || current.deleted()) && !row.updateKey().equals(UpdateKey.NONE)) {
            return !current.deleted();
        }
        return precedence == Precedence.FEED && !isSame(row, current);
    }

    private boolean isSame(StoredRow offered, StoredRow stored) {
        if (!offered.updateKey().equals(stored.updateKey())) {
            return false;
        } else if (offered.value() == null || stored.value() == null) {
            return offered.deleted() == stored.deleted();
        }
        try {
            return store.same(offered.value(), stored.value());
        } catch (RuntimeException noLongerOfThisType) {
            return false;
        }
    }

    private Changes changesOf(List<Entry> taken, @Nullable UpdateKey oldestNews) {
        Changes changes = new Changes(new ArrayList<>(taken.size()), new ArrayList<>(), oldestNews);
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
