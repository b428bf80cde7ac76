package io.domainbus;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * The port through which the bus and the sync engine reach threads and time, so that a test can supply both. Calls come
 * from any thread.
 */
public interface BusScheduler {
    Clock clock();

    /** Returns monotonic time, for measuring intervals. */
    long nanoTime();

    /** Runs a task, which must not block, after the delay; never within this call. Closing the result cancels it. */
    Registration schedule(Duration delay, Runnable task);

    /** Returns a new pool for blocking work, whose threads bear the name and start on demand. */
    Workers workers(String name, int threads);

    /** Returns an event loop, which runs tasks one at a time and in order: the calling verticle's, else the next. */
    Executor loop();

    /** Returns whether the calling thread may wait. An event loop may not. */
    boolean mayBlock();

    /** Blocks until the future is done, however it ends, or the limit has passed. Returns whether it is done. */
    boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException;

    /** A pool that never runs a task within {@code execute}. Closing it interrupts its tasks and refuses new ones. */
    interface Workers extends Executor, Registration {}
}
