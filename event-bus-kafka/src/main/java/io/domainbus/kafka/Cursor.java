package io.domainbus.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Where a partition is being read, and which records there are still needed. Belongs to the polling thread.
 *
 * <p>Mostly that is all of them, once. But a stuck aggregate's events may outgrow the memory. They are then left on the
 * broker, as a gap, while the others go on; when the aggregate has moved again, the cursor goes back for them alone.
 *
 * <p>Invariant: a record has been taken if it lies before {@code frontier} and not in its aggregate's gap.
 */
final class Cursor {
    static final long NOWHERE = -1;

    private final Map<String, Gap> gaps = new HashMap<>();
    private long position = NOWHERE;
    private long frontier = NOWHERE;

    long position() {
        return position;
    }

    /** Returns whether to take the record that the consumer has just given. */
    boolean needs(long offset, String aggregateId) {
        if (offset < position) { // the log was truncated or replaced, so the offsets from here on are new records
            frontier = offset;
            gaps.values().forEach(gap -> gap.from = Math.min(gap.from, offset));
        }
        position = offset + 1;
        Gap gap = gaps.isEmpty() ? null : gaps.get(aggregateId);
        return gap == null ? offset >= frontier : gap.filling && offset >= gap.from;
    }

    /** Ends a batch. The consumer's next offset may lie past its last record, beyond the markers of transactions. */
    void reached(long next) {
        position = Math.max(position, next);
        frontier = Math.max(frontier, position);
        gaps.values().stream().filter(gap -> gap.filling).forEach(gap -> gap.from = Math.max(gap.from, position));
        gaps.values().removeIf(gap -> gap.filling && gap.from >= frontier);
    }

    /** Notes that an aggregate's events from this offset on have been forgotten. */
    void leaveGap(String aggregateId, long from) {
        gaps.put(aggregateId, new Gap(from));
    }

    /** Starts to fill the gaps of aggregates that have run out of events. Returns whether the position has changed. */
    boolean steer(Predicate<String> hasEvents) {
        long target = frontier;
        for (Map.Entry<String, Gap> each : gaps.entrySet()) {
            Gap gap = each.getValue();
            gap.filling = gap.filling || !hasEvents.test(each.getKey());
            target = gap.filling ? Math.min(target, gap.from) : target;
        }
        boolean moved = target != position;
        position = target;
        return moved;
    }

    /** Returns the lowest offset that has not been taken, or {@link #NOWHERE} before the first. */
    long oldestUntaken() {
        return gaps.values().stream().mapToLong(gap -> gap.from).reduce(frontier, Math::min);
    }

    private static final class Gap {
        long from;
        boolean filling;

        Gap(long from) {
            this.from = from;
        }
    }
}
