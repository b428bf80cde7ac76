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
     */
    public static BufferPolicy bounded(int capacity) {
        return new BufferPolicy(Kind.BOUNDED, capacity);
    }

    /** Discards the new event. The capacity counts events that have not started. */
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
