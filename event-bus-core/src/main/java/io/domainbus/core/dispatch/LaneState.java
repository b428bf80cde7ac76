package io.domainbus.core.dispatch;

/**
 * What an aggregate is doing in one subscription. It does one thing at a time, which is what keeps its order.
 *
 * <p>A lane leaves {@link #RUNNING} when its attempt has ended and been judged, and {@link #STORING} when the letters
 * give it back. It leaves any other state as soon as something changes. Either way {@link #next} says where it goes,
 * except that a worker takes it from {@link #READY} to {@link #RUNNING}.
 *
 * <p>A redrive needs no state of its own: the letter is put first in the lane, and runs and backs off like any delivery.
 */
enum LaneState {
    /** Its first delivery waits for a worker. */
    READY,
    /** The handler has its first delivery, or its first few in a {@link Batch}. */
    RUNNING,
    /** Its first delivery has failed, and waits for the retry timer. */
    BACKING_OFF,
    /** It is lent to the {@link Letters}, which store, park, remove or fetch a letter. */
    STORING,
    /** It has dead letters and nothing else. An event that comes is stored behind them. */
    PARKED,
    /** The dead-letter queue has refused a write or a lock. Nothing moves until the letters call it back. */
    BLOCKED,
    /** It has nothing, and is forgotten. */
    EMPTY;

    /** Returns whether the lane is in other hands, and must be left alone until it comes back. */
    boolean isBusy() {
        return this == RUNNING || this == STORING;
    }

    /** The transitions: the first line that applies decides. */
    static LaneState next(Lane lane) {
        Delivery first = lane.queue.peek();
        Hold hold = lane.hold;
        if (lane.called) {
            return STORING; // an operator or a timer of the letters wants it
        } else if (hold != null && hold.blocked()) {
            return BLOCKED;
        } else if (first == null) {
            return hold != null && hold.keepsLane() ? PARKED : EMPTY;
        } else if (first.isExhausted() || first.isRedriven()) {
            return STORING; // a letter is to be stored, or removed
        } else if (hold != null && first.letter() == null) {
            return STORING; // an event is to be parked
        } else {
            return first.retryTimer != null ? BACKING_OFF : READY;
        }
    }
}
