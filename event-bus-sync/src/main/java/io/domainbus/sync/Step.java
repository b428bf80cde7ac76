package io.domainbus.sync;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a reader has read, and what follows from it.
 *
 * @param advance the change of state that is committed with the entities
 * @param caughtUp whether the source has now read its whole backlog
 * @param pause the wait before the next request, or null if there is none
 */
record Step<T>(
        List<Entity<T>> entities,
        Direction direction,
        UnaryOperator<SyncState> advance,
        boolean caughtUp,
        @Nullable Duration pause) {

    /** Returns a step that leaves the state alone. */
    static <T> Step<T> of(List<Entity<T>> entities, @Nullable Duration pause) {
        return new Step<>(entities, Direction.FORWARD, UnaryOperator.identity(), false, pause);
    }

    Step<T> then(Duration wait) {
        return new Step<>(entities, direction, advance, caughtUp, wait);
    }

    boolean continuesAtOnce() {
        return Duration.ZERO.equals(pause);
    }
}
