package io.domainbus.sync;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been read. A store keeps it as it is.
 *
 * @param strategy the kind of strategy that it belongs to
 * @param generation rises each time the partition is read from the edge, by a reload or a reconciliation
 * @param reloading whether rows of earlier generations are still to be removed
 * @param positions by the name of a source, or of a part of one
 */
public record SyncState(String strategy, long generation, boolean reloading, Map<String, Position> positions) {
    /** The source whose position tells that the generation is a reconciliation's. */
    static final String RECONCILE = "reconcile";

    private static final String SWEEP = "sweep";

    /**
     * How far one source has read.
     *
     * @param token that of the latest page, or the state of a strategy that has no cursor
     */
    public record Position(
            @Nullable Cursor cursor, @Nullable String token, boolean done) {
        private static final Position EDGE = new Position(null, null, false);
    }

    public SyncState {
        positions = Map.copyOf(positions);
    }

    Position position(String source) {
        return positions.getOrDefault(source, Position.EDGE);
    }

    /** Returns where the source resumes, or null for the edge. */
    @Nullable
    Cursor cursor(String source) {
        Position position = position(source);
        return position.cursor() == null ? null : Cursor.withToken(position.cursor(), position.token());
    }

    SyncState withCursor(String source, Cursor cursor) {
        return with(
                source,
                new Position(
                        Cursor.withToken(cursor, null),
                        cursor.token(),
                        position(source).done()));
    }

    SyncState withDone(String source) {
        Position position = position(source);
        return position.done() ? this : with(source, new Position(position.cursor(), position.token(), true));
    }

    SyncState withToken(String source, @Nullable String token) {
        return with(source, new Position(null, token, false));
    }

    SyncState nextGeneration(String nextStrategy, boolean canCatchUp) {
        return new SyncState(nextStrategy, generation + 1, generation > 0 && canCatchUp, Map.of());
    }

    SyncState without(String source) {
        Map<String, Position> rest = new HashMap<>(positions);
        rest.remove(source);
        return new SyncState(strategy, generation, reloading, rest);
    }

    /** Begins a reconciliation. */
    SyncState twoGenerationsOn() {
        return new SyncState(strategy, generation + 2, reloading, positions);
    }

    /** Returns whether the generation is a reconciliation's, and not a reload's. */
    boolean isReconciled() {
        return positions.containsKey(RECONCILE);
    }

    /** Returns the least generation of a row that the latest reload or reconciliation has seen. */
    long seenFrom() {
        return isReconciled() ? generation - 1 : generation;
    }

    SyncState withSweepDue() {
        return withDone(SWEEP);
    }

    /** Returns whether a reconciliation has listed everything, and has rows left to remove. */
    boolean isSweepDue() {
        return position(SWEEP).done();
    }

    SyncState swept() {
        return new SyncState(strategy, generation, false, without(SWEEP).positions);
    }

    private SyncState with(String source, Position position) {
        Map<String, Position> changed = new HashMap<>(positions);
        changed.put(source, position);
        return new SyncState(strategy, generation, reloading, changed);
    }
}
