package io.domainbus.vertx;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A number alone on its cache line, so that the thread that keeps writing it does not slow those that read its
 * neighbours. HotSpot lays out fields of one size in order.
 */
@SuppressWarnings("unused") // the padding
final class Cell {
    private static final AtomicLongFieldUpdater<Cell> VALUE = AtomicLongFieldUpdater.newUpdater(Cell.class, "value");

    private long p1, p2, p3, p4, p5, p6, p7;
    volatile long value;
    private long q1, q2, q3, q4, q5, q6, q7;

    boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }
}
