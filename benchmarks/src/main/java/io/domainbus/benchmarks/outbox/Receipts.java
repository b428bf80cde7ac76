package io.domainbus.benchmarks.outbox;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** One listener. It checks that each line of each order comes once and intact, and in order if that is promised. */
final class Receipts {
    private final int lines;
    private final boolean ordered;
    private final AtomicInteger faults = new AtomicInteger();
    private volatile AtomicIntegerArray seenLines = new AtomicIntegerArray(0);
    private volatile CountDownLatch missing = new CountDownLatch(0);

    Receipts(int lines, boolean ordered) {
        this.lines = lines;
        this.ordered = ordered;
    }

    void expect(int orders) {
        seenLines = new AtomicIntegerArray(orders);
        missing = new CountDownLatch(orders * lines);
    }

    void accept(LineAdded event) {
        accept(event.order(), (int) event.aggregateVersion(), event.quantity());
    }

    void accept(int order, int line, int quantity) {
        int bit = 1 << line;
        int before = seenLines.getAndAdd(order, bit);
        if ((ordered ? before != bit - 1 : (before & bit) != 0) || quantity != LineAdded.quantityOf(order, line)) {
            faults.incrementAndGet();
        }
        missing.countDown();
    }

    void await() throws InterruptedException {
        if (!missing.await(2, TimeUnit.MINUTES)) {
            throw new IllegalStateException(missing.getCount() + " events did not arrive");
        }
    }

    void verify() {
        if (faults.get() > 0) {
            throw new IllegalStateException(faults + " events were repeated, changed or out of order");
        }
    }
}
