package io.domainbus.sync;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been read. A store keeps it as it is.
 *
 * @param strategy the kind of strategy that it belongs to
 * @param generation rises each time the partition is read from the edge
 * @param reloading whether rows of earlier generations are still to be removed
 * @param positions by the source's name
 */
public record SyncState(String strategy, long generation, boolean reloading, Map<String, Position> positions) {
    /**
     * How far one source has read.
     *
     * @param token a custom strategy's state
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

    SyncState withCursor(String source, Cursor cursor) {
        return with(source, new Position(cursor, null, position(source).done()));
    }

    SyncState withDone(String source) {
        return with(source, new Position(position(source).cursor(), null, true));
    }

    SyncState withToken(String source, @Nullable String token) {
        return with(source, new Position(null, token, false));
    }

    SyncState nextGeneration(Plan<?> plan) {
        return new SyncState(plan.kind(), generation + 1, generation > 0 && plan.canCatchUp(), Map.of());
    }

    SyncState reloaded() {
        return new SyncState(strategy, generation, false, positions);
    }

    private SyncState with(String source, Position position) {
        Map<String, Position> changed = new HashMap<>(positions);
        changed.put(source, position);
        return new SyncState(strategy, generation, reloading, changed);
    }
}
