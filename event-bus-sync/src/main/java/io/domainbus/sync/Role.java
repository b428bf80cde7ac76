package io.domainbus.sync;

import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.function.Function;

/**
 * A source as its strategy uses it. Everything is a function of the stored state, so a start, a restart and a retry are
 * one and the same.
 *
 * @param phases readers that are opened one after another; a failure goes back to the first
 */
record Role<T>(String name, Kind kind, Function<SyncState, Need> need, List<Opener<T>> phases) {
    /** Makes a reader that starts from the stored state. It must not block. */
    @FunctionalInterface
    interface Opener<T> {
        Reader<Step<T>> open(ReadContext context);
    }

    /** What the source means for being caught up. */
    enum Kind {
        /** The partition is not caught up until this source is. */
        BACKLOG,
        /** Cannot tell whether it is caught up. */
        TAIL,
        /** Part of a reload's backlog, which starts once the roles before it have read theirs. */
        CHECK,
        /** Starts once the backlog is read, and has no say in being caught up. */
        UPKEEP
    }

    /** Whether the source should be running. */
    enum Need {
        NOT_YET,
        NOW,
        DONE
    }

    /** Returns a role that is never done, since the backend can always hold something newer. */
    static <T> Role<T> following(String name, Opener<T> opener) {
        return new Role<>(name, Kind.BACKLOG, state -> Need.NOW, List.of(opener));
    }
}
