package io.domainbus.jdbc;

import io.domainbus.jdbc.OutboxTable.Page;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a relay has read and not yet seen settled, and whose turn it is. For the relay's thread alone.
 *
 * <p>A lane with rows is in exactly one place: {@code ready}, {@code backingOff}, or a call. A lane without rows exists
 * only while it is behind.
 */
final class Window {
    private final int maxInFlight;
    private final long capacity;
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Queue<Lane> ready = new ArrayDeque<>();
    private final Queue<Lane> backingOff = new PriorityQueue<>((a, b) -> Long.signum(a.retryAt() - b.retryAt()));
    private final Set<Lane> catchingUp = new LinkedHashSet<>();
    private long weight;
    private int inFlight;

    Window(int maxInFlight) {
        this.maxInFlight = maxInFlight;
        this.capacity = 16L * Math.max(1024, maxInFlight);
    }

    boolean hasRoom() {
        return weight < capacity;
    }

    boolean isEmpty() {
        return lanes.isEmpty();
    }

    /** Returns false only if no call's end could start anything: every row is in flight, and none is large. */
    boolean dependsOnCalls() {
        return weight > inFlight;
    }

    int inFlight() {
        return inFlight;
    }

    int backingOff() {
        return backingOff.size();
    }

    /** Takes a row that was read for the first time, unless its lane is behind. */
    void offer(OutboxRow row) {
        Lane lane = lanes.computeIfAbsent(row.event().aggregateId(), Lane::new);
        if (!lane.passesOver(row)) {
            add(lane, row);
        }
    }

    /** Returns a lane that is behind and has room for more. */
    @Nullable
    Lane nextToCatchUp() {
        return catchingUp.isEmpty() ? null : catchingUp.iterator().next();
    }

    void catchUp(Lane lane, Page page) {
        page.rows().forEach(row -> add(lane, row));
        lane.caughtUpTo(page.completeUpTo());
        catchingUp.remove(lane);
        review(lane);
    }

    /** Starts the next call, if a lane is ready and the limit allows. */
    @Nullable
    Call nextCall(long now) {
        while (nanosUntilRetry(now) <= 0) {
            ready.add(backingOff.remove());
        }
        Lane lane = inFlight < maxInFlight ? ready.poll() : null;
        if (lane == null) {
            return null;
        }
        List<OutboxRow> rows = lane.nextCall(maxInFlight - inFlight);
        inFlight += rows.size();
        return new Call(lane, rows);
    }

    long nanosUntilRetry(long now) {
        Lane first = backingOff.peek();
        return first == null ? Long.MAX_VALUE : first.retryAt() - now;
    }

    void settled(Call call) {
        Lane lane = call.lane();
        inFlight -= call.rows().size();
        weight -= lane.settled(call.rows().size());
        if (!lane.isEmpty()) {
            ready.add(lane);
        }
        review(lane);
    }

    void failed(Call call, long now) {
        inFlight -= call.rows().size();
        call.lane().failed(now);
        backingOff.add(call.lane());
    }

    private void add(Lane lane, OutboxRow row) {
        if (lane.isEmpty()) {
            ready.add(lane);
        }
        lane.add(row);
        weight += row.weight();
    }

    private void review(Lane lane) {
        if (lane.wantsToCatchUp()) {
            catchingUp.add(lane);
        } else if (lane.isEmpty()) {
            lanes.remove(lane.aggregateId());
        }
    }

    /** The first rows of a lane, on their way through the sink. */
    record Call(Lane lane, List<OutboxRow> rows) {}
}
