package io.domainbus.core.publish;

import io.domainbus.core.support.Cell;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections of a few nanoseconds: one atomic step to take, and a store to release. A loser naps rather than
 * queues, so the winner keeps the cache lines and the consumers get a core. Not reentrant.
 */
final class AdmissionLock {
    private static final int SPINS = 2;

    private final Cell held = new Cell();

    void lock() {
        if (!held.compareAndSet(0, 1)) {
            contend();
        }
    }

    private void contend() {
        for (int round = 0; held.value != 0 || !held.compareAndSet(0, 1); round++) {
            if (round < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(1);
            }
        }
    }

    void unlock() {
        held.value = 0;
    }
}
