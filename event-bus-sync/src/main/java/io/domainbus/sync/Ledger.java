package io.domainbus.sync;

import io.domainbus.EventBusException;
import io.domainbus.EventMetadata;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import io.domainbus.sync.handover.Announcer;
import io.domainbus.sync.source.Supervisor.Effect;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A partition's one writer. Each commit holds rows, the state that they lead to and the events that tell of them, and is
 * refused unless the checkpoint is still the one read here; that is also why rows can be looked up outside it. Any
 * thread may read the state.
 */
final class Ledger<T> {
    private static final int SWEEP_ROWS = 1000;

    /** Keeps an event within what a codec or a broker takes, 1 MB. */
    private static final int ID_CHARACTERS_PER_EVENT = 150_000;

    /** The stored checkpoint is not the one that was loaded. */
    static final class Overtaken extends EventBusException {
        Overtaken(PartitionId id) {
            super("The checkpoint of '" + id
                    + "' has changed in the store. Is a second engine syncing it, or was the store restored?");
        }
    }

    /** A step, with its entities in the store's form. */
    record Encoded<T>(Step<T> step, List<StoredRow> rows) {}

    private final PartitionId id;
    private final StoredPartition<T> store;
    private final Announcer<BatchApplied> announcer;
    private final Clock clock;
    private volatile Checkpoint checkpoint = Checkpoint.NONE;
    private long settled;
    private @Nullable String sweptTo;

    /** While lookups find nothing, as in a first load, they are skipped; the store refuses a wrong guess. */
    private boolean expectingNewIds;

    /** A commit that threw may have happened all the same. The next one finds out, so it is not skipped. */
    private boolean inDoubt;

    private boolean lastWriteThrew;

    Ledger(PartitionId id, StoredPartition<T> store, Announcer<BatchApplied> announcer, Clock clock) {
        this.id = id;
        this.store = store;
        this.announcer = announcer;
        this.clock = clock;
    }

    SyncState state() {
        return checkpoint.state();
    }

    long eventVersion() {
        return checkpoint.eventVersion();
    }

    /** Reads the checkpoint, and hands the events that an earlier run left unsettled to the announcer. */
    void load() {
        Checkpoint stored = store.checkpoint();
        // A store that has gone back, as after a fail-over, would repeat versions, which the announcer drops as known.
        long version = Math.max(stored.eventVersion(), eventVersion());
        checkpoint = new Checkpoint(stored.revision(), version, stored.size(), stored.state());
        sweptTo = null;
        announcer.add(store.unsettled());
        inDoubt = false;
    }

    /** Turns a step's entities into rows, on any thread. */
    Encoded<T> encode(Step<T> step) {
        long generation = state().generation();
        List<StoredRow> rows = new ArrayList<>(step.size());
        for (Entity<T> entity : step.entities()) {
            try {
                Object value = entity.value() == null ? null : store.encode(entity.value());
                rows.add(new StoredRow(entity.id(), entity.updateKey(), value, generation));
            } catch (RuntimeException error) {
                throw new EventBusException(
                        "Entity '" + Text.line(entity.id()) + "' cannot be stored: " + Failures.summary(error), error);
            }
        }
        return new Encoded<>(step, rows);
    }

    /** Returns whether a sweep would remove anything now, on any thread. */
    boolean hasUnseenRows() {
        return !store.unseen(state().seenFrom(), null, 1).isEmpty();
    }

    void startGeneration(String strategy, boolean canCatchUp) {
        sweptTo = null;
        remove(List.of(), state().nextGeneration(strategy, canCatchUp));
    }

    /** Removes some of the rows that this generation has not seen. With the last of them, the reload or reconciliation is over. */
    void sweep() {
        List<StoredRow> unseen = store.unseen(state().seenFrom(), sweptTo, SWEEP_ROWS);
        boolean last = unseen.size() < SWEEP_ROWS;
        remove(unseen, last ? state().swept() : state());
        sweptTo = last ? null : unseen.get(unseen.size() - 1).id();
    }

    /** Writes the batches in one transaction, and returns what each of them changed. */
    List<Effect> apply(List<Encoded<T>> batches) {
        Optional<List<Effect>> guessed = expectingNewIds ? tryApply(batches, List.of()) : Optional.empty();
        return guessed.or(() -> tryApply(batches, lookUp(batches))).orElseThrow(() -> new Overtaken(id));
    }

    boolean lastWriteThrew() {
        return lastWriteThrew;
    }

    boolean holdsSettledEvents() {
        return announcer.handedOver() > settled;
    }

    /** Has the store forget the events that the bus has taken over. A commit does that too. */
    void settle() {
        long handedOver = announcer.handedOver();
        if (handedOver > settled) {
            lastWriteThrew = true;
            store.settle(handedOver);
            lastWriteThrew = false;
            settled = handedOver;
        }
    }

    private List<StoredRow> lookUp(List<Encoded<T>> batches) {
        Set<String> ids = new LinkedHashSet<>();
        batches.forEach(batch -> batch.rows().forEach(row -> ids.add(row.id())));
        if (ids.isEmpty()) {
            return List.of();
        }
        List<StoredRow> found = store.find(ids);
        expectingNewIds = found.isEmpty();
        return found;
    }

    private Optional<List<Effect>> tryApply(List<Encoded<T>> batches, List<StoredRow> stored) {
        int offers = batches.stream().mapToInt(batch -> batch.rows().size()).sum();
        Merge<T> merge = new Merge<>(store, stored, offers);
        List<BatchApplied> events = new ArrayList<>();
        List<Effect> effects = new ArrayList<>();
        SyncState state = state();
        for (Encoded<T> batch : batches) {
            Merge.Changes changes = merge.offer(batch.rows(), batch.step().precedence(), state);
            addEvents(changes.upserted(), changes.deleted(), events);
            SyncState advanced = batch.step().advance().apply(state, changes);
            effects.add(!changes.isEmpty() ? Effect.ROWS : advanced.equals(state) ? Effect.NOTHING : Effect.STATE);
            state = advanced;
        }
        Checkpoint next = next(state, events, merge.growth());
        Commit commit = new Commit(next, merge.added(), merge.replaced(), List.of(), events, announcer.handedOver());
        boolean needless = !inDoubt
                && state.equals(state())
                && commit.added().isEmpty()
                && commit.replaced().isEmpty();
        return needless || commit(commit) ? Optional.of(effects) : Optional.empty();
    }

    private void remove(List<StoredRow> rows, SyncState state) {
        List<String> ids = rows.stream().map(StoredRow::id).toList();
        List<String> deleted =
                rows.stream().filter(row -> !row.deleted()).map(StoredRow::id).toList();
        List<BatchApplied> events = new ArrayList<>();
        addEvents(List.of(), deleted, events);
        Checkpoint next = next(state, events, -deleted.size());
        if (!commit(new Commit(next, List.of(), List.of(), ids, events, announcer.handedOver()))) {
            throw new Overtaken(id);
        }
    }

    private Checkpoint next(SyncState state, List<BatchApplied> events, long growth) {
        return new Checkpoint(
                checkpoint.revision() + 1, eventVersion() + events.size(), checkpoint.size() + growth, state);
    }

    private boolean commit(Commit commit) {
        boolean wasInDoubt = inDoubt;
        inDoubt = true;
        lastWriteThrew = true;
        boolean committed = store.commit(commit);
        lastWriteThrew = false;
        if (!committed) {
            inDoubt = wasInDoubt;
            return false;
        }
        inDoubt = false;
        checkpoint = commit.checkpoint();
        settled = commit.settled();
        announcer.add(commit.events());
        return true;
    }

    /** Adds no event if nothing changed, and several if the ids are too many for one. */
    private void addEvents(List<String> upserted, List<String> deleted, List<BatchApplied> events) {
        int count = upserted.size() + deleted.size();
        if (count > 1 && characters(upserted) + characters(deleted) > ID_CHARACTERS_PER_EVENT) {
            int upserts = Math.min(upserted.size(), count / 2);
            int deletes = count / 2 - upserts;
            addEvents(upserted.subList(0, upserts), deleted.subList(0, deletes), events);
            addEvents(upserted.subList(upserts, upserted.size()), deleted.subList(deletes, deleted.size()), events);
        } else if (count > 0) {
            EventMetadata metadata = EventMetadata.of(id.aggregateId(), eventVersion() + events.size() + 1, clock);
            events.add(new BatchApplied(metadata, id.collection(), id.key(), upserted, deleted));
        }
    }

    private static long characters(List<String> ids) {
        long characters = 0;
        for (String each : ids) {
            characters += each.length() + 1;
        }
        return characters;
    }
}
