package io.domainbus.core.dispatch;

import org.jspecify.annotations.Nullable;

/** A subscription's dead letters, as its lanes see them. */
public interface Letters {
    /**
     * Does what a lane needs of the dead-letter queue. Called on the subscription's store thread; it may block, and
     * must not throw.
     *
     * @return what holds the aggregate up from now on, or null if its events may run
     */
    @Nullable
    Hold attend(LentLane lane);

    /** Returns whether this instance may still run the aggregate's letters. It must not block. */
    boolean mayRedrive(String aggregateId);
}
