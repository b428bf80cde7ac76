package io.domainbus.jdbc;

import io.domainbus.spi.Backoff;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * The rows that a relay holds of one aggregate, oldest first. The first few are in at most one call to the sink, so a
 * call that fails has nothing behind it to overtake it. A lane that is full falls behind: it leaves further rows in the
 * table and reads them by itself later.
 */
final class Lane {
    static final int CALL_SIZE = 16;

    private static final int CAPACITY = 256;

    private final String aggregateId;
    private final Deque<OutboxRow> rows = new ArrayDeque<>(2);
    private int weight;
    private long highestId;
    private long behindFrom = Long.MAX_VALUE;
    private boolean flowing;
    private int failures;
    private long retryAt;

    Lane(String aggregateId) {
        this.aggregateId = aggregateId;
    }

    String aggregateId() {
        return aggregateId;
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /** Returns whether the row is to stay in the table for now, and falls behind if that is because it is full. */
    boolean passesOver(OutboxRow row) {
        if (!isBehind() && weight >= CAPACITY && row.id() > highestId) {
            behindFrom = row.id();
        }
        return row.id() >= behindFrom;
    }

    void add(OutboxRow row) {
        rows.add(row);
        weight += row.weight();
        highestId = Math.max(highestId, row.id());
    }

    boolean isBehind() {
        return behindFrom != Long.MAX_VALUE;
    }

    boolean wantsToCatchUp() {
        return isBehind() && weight < CAPACITY / 2;
    }

    /** Returns the id from which on this aggregate's rows were left in the table. */
    long behindFrom() {
        return behindFrom;
    }

    void caughtUpTo(long id) {
        behindFrom = id == Long.MAX_VALUE ? id : id + 1;
    }

    /**
     * A call has one row until one has settled, and again after a failure. So an aggregate that is stuck from the start
     * takes one place in the sink, and a row that the sink always refuses repeats no others.
     */
    List<OutboxRow> nextCall(int room) {
        int size = Math.min(flowing ? CALL_SIZE : 1, Math.min(room, rows.size()));
        List<OutboxRow> call = new ArrayList<>(size);
        for (Iterator<OutboxRow> each = rows.iterator(); call.size() < size; ) {
            call.add(each.next());
        }
        return call;
    }

    /** Removes the first rows, and returns their weight. */
    int settled(int count) {
        int before = weight;
        for (int i = 0; i < count; i++) {
            weight -= rows.remove().weight();
        }
        flowing = true;
        failures = 0;
        return before - weight;
    }

    void failed(long now) {
        flowing = false;
        retryAt = now + Backoff.after(++failures).toNanos();
    }

    long retryAt() {
        return retryAt;
    }
}
