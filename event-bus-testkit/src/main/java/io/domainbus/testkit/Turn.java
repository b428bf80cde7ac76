package io.domainbus.testkit;

import io.domainbus.EventBusException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** The right to call the test bus and run its tasks. Threads get it one at a time, in the order they asked. */
final class Turn {
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Duration patience;

    Turn(Duration patience) {
        this.patience = patience;
    }

    /** Waits in real time, and fails rather than hang a test whose handler waits for the calling thread. */
    void take() {
        boolean interrupted = Thread.interrupted();
        try {
            if (!lock.tryLock(patience.toSeconds(), TimeUnit.SECONDS)) {
                throw new EventBusException("Another thread has been inside the test bus for " + patience.toSeconds()
                        + " s. It serves one thread at a time, so a handler must not wait for a thread that calls it: "
                        + lock);
            }
        } catch (InterruptedException e) {
            interrupted = true;
            throw new EventBusException("Interrupted while another thread was inside the test bus", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    boolean tryTake() {
        return lock.tryLock();
    }

    boolean isMine() {
        return lock.isHeldByCurrentThread();
    }

    boolean isOutermost() {
        return lock.getHoldCount() == 1;
    }

    void release() {
        lock.unlock();
    }
}
