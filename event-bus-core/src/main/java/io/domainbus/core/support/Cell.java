package io.domainbus.core.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A number alone on its cache line, so that the thread that keeps writing it does not slow those that read its
 * neighbours. HotSpot lays out fields of one size in order.
 */
@SuppressWarnings("unused") // the padding
public final class Cell {
    private static final VarHandle VALUE;

    static {
        try {
            VALUE = MethodHandles.lookup().findVarHandle(Cell.class, "value", long.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("Cell.value", impossible);
        }
    }

    private long p1, p2, p3, p4, p5, p6, p7;
    public volatile long value;
    private long q1, q2, q3, q4, q5, q6, q7;

    public boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }

    /** Adds one without ordering any other access. */
    public void incrementAsOnlyWriter() {
        VALUE.setOpaque(this, (long) VALUE.get(this) + 1);
    }
}
