package io.domainbus.manual.sync;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for what gives no signal, with a limit far beyond what a loaded machine needs. */
final class Await {
    private Await() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Timed out waiting until " + what);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    static void succeeds(String what, Callable<?> attempt) throws Exception {
        until(what, () -> {
            try {
                attempt.call();
                return true;
            } catch (Exception notYet) {
                return false;
            }
        });
    }
}
