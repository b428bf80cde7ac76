package io.domainbus.sync;

import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reading;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a reader has read, and what follows from it.
 *
 * @param advance the change of state that is committed with the entities
 */
record Step<T>(
        List<Entity<T>> entities,
        Precedence precedence,
        Advance advance,
        boolean caughtUp,
        @Nullable Pause pause) implements Reading {
    /** A change of state, which may depend on what the entities did to the store. */
    @FunctionalInterface
    interface Advance {
        SyncState apply(SyncState state, Merge.Changes changes);
    }

    /** Returns a step of a feed, which the next one follows at once. */
    static <T> Step<T> of(List<Entity<T>> entities, UnaryOperator<SyncState> advance) {
        return new Step<>(entities, Precedence.FEED, (state, changes) -> advance.apply(state), false, Pause.NONE);
    }

    /** Returns a step without entities. */
    static <T> Step<T> of(UnaryOperator<SyncState> advance) {
        return of(List.of(), advance);
    }

    @Override
    public int size() {
        return entities.size();
    }

    Step<T> as(Precedence other) {
        return new Step<>(entities, other, advance, caughtUp, pause);
    }

    Step<T> andThen(UnaryOperator<SyncState> more) {
        return new Step<>(
                entities, precedence, (state, changes) -> more.apply(advance.apply(state, changes)), caughtUp, pause);
    }

    Step<T> caughtUp(boolean isCaughtUp) {
        return new Step<>(entities, precedence, advance, isCaughtUp, pause);
    }

    Step<T> then(@Nullable Pause wait) {
        return new Step<>(entities, precedence, advance, caughtUp, wait);
    }

    /** Returns this as the step with which its reader has caught up and ends. */
    Step<T> last() {
        return caughtUp(true).then(null);
    }
}
