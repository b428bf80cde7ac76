package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import java.util.concurrent.RejectedExecutionException;

/**
 * Wakes consumers for their publishers. A wake-up takes microseconds, so a publisher that woke a hundred itself would be
 * so slow that each was asleep again by its next event. It leaves them to a thread, and runs ahead.
 */
final class Waker {
    private static final int MOST_WOKEN_DIRECTLY = 8;

    private final LazyPool thread;

    Waker(BusScheduler scheduler) {
        thread = new LazyPool(scheduler, "waker", 1);
    }

    void wake(Buffer buffer, int targets) {
        if (targets <= MOST_WOKEN_DIRECTLY) {
            buffer.subscriber.wake();
        } else if (!buffer.wakeIsDue) {
            buffer.wakeIsDue = true;
            try {
                thread.execute(() -> wakeNow(buffer));
            } catch (RejectedExecutionException | OutOfMemoryError noThread) {
                wakeNow(buffer);
            }
        }
    }

    /** In this order, so that a publisher that saw the mark is answered by this wake-up. */
    private static void wakeNow(Buffer buffer) {
        buffer.wakeIsDue = false;
        buffer.subscriber.wake();
    }

    void close() {
        thread.close();
    }
}
