package io.domainbus;

import io.domainbus.support.Checks;
import java.util.Locale;

/**
 * What happens when a subscription falls behind.
 *
 * @param kind what a full buffer does
 * @param capacity at least 1; of no effect when unbounded
 */
public record BufferPolicy(Kind kind, int capacity) {
    /** The four behaviours; see the factory of each. */
    public enum Kind {
        BOUNDED,
        DROPPING,
        SLIDING,
        UNBOUNDED
    }

    public BufferPolicy {
        Checks.notNull(kind, "kind");
        Checks.atLeast(1, capacity, "capacity");
    }

    /**
     * Slows the publisher and loses nothing. The capacity counts every unsettled delivery, except that an aggregate
     * that is stuck takes one place, and slows only its own publishers once it has as many events as the capacity.
     *
     * <p>An aggregate is stuck while it is being retried or is behind dead letters, and at a concurrency above 1 also
     * once it has been in one call for a second or has a bufferful of events. Its events wait beside the buffer,
     * 100,000 at most for all aggregates. A handler that publishes for it is not slowed until 50,000 wait there. It is
     * then refused if the aggregate is behind dead letters, and otherwise waits.
     */
    public static BufferPolicy bounded(int capacity) {
        return new BufferPolicy(Kind.BOUNDED, capacity);
    }

    /**
     * Discards the new event. The capacity counts events that have not started.
     *
     * <p>A stuck aggregate takes one place, and its new events are dropped once it has as many as the capacity. While
     * 100,000 events wait for a retry or for the dead-letter queue, the subscription starts no new one, so that its
     * buffer fills and drops. The latter holds for a sliding buffer too.
     */
    public static BufferPolicy dropping(int capacity) {
        return new BufferPolicy(Kind.DROPPING, capacity);
    }

    /** Discards the oldest event that has not started. The capacity counts events that have not started. */
    public static BufferPolicy sliding(int capacity) {
        return new BufferPolicy(Kind.SLIDING, capacity);
    }

    /** Never slows and never discards; the heap is the limit. */
    public static BufferPolicy unbounded() {
        return new BufferPolicy(Kind.UNBOUNDED, Integer.MAX_VALUE);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + (kind == Kind.UNBOUNDED ? "" : "(" + capacity + ")");
    }
}
