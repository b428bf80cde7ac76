package io.domainbus.sync;

import java.util.List;
import java.util.function.Function;

/**
 * A source as its strategy uses it. Everything is a function of the stored state, so a start, a restart and a retry are
 * one and the same.
 *
 * @param phases readers that are opened one after another; a failure goes back to the first
 */
record Role<T>(String name, Kind kind, Function<SyncState, Need> need, List<Function<SyncState, Reader<T>>> phases) {
    /** What the source means for being caught up. */
    enum Kind {
        /** The partition is not caught up until this source is. */
        BACKLOG,
        /** Cannot tell whether it is caught up. */
        TAIL,
        /** Starts once the backlog is read, and has no say in the state. */
        REPAIR
    }

    /** Whether the source should be running. */
    enum Need {
        NOT_YET,
        NOW,
        DONE
    }
}
