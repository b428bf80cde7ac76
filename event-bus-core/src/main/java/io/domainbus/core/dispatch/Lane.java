package io.domainbus.core.dispatch;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One aggregate's deliveries in one subscription. It exists only while it has any, or has letters that hold it. */
final class Lane {
    final String aggregateId;
    final Deque<Delivery> queue = new ArrayDeque<>(1);
    LaneState state = LaneState.EMPTY;

    /** Whether the letters have asked for it. */
    boolean called;

    /** What the letters said when they last gave it back; null if they hold nothing up. */
    @Nullable
    Hold hold;

    /** Whether it has failed, run long or been held since its last success; see {@link Places}. */
    boolean stuck;

    /** How many of its deliveries wait beside the buffer. */
    int aside;

    /** The batch that it is running in, if any, and how many of its first deliveries are in that. */
    @Nullable
    Batch batch;

    int inBatch;

    Lane(String aggregateId) {
        this.aggregateId = aggregateId;
    }
}
