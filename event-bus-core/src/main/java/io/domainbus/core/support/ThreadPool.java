package io.domainbus.core.support;

import io.domainbus.BusScheduler.Workers;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TransferQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * A pool that takes a further thread only when a task finds none idle, and keeps it until the pool closes. A task is
 * handed straight to its thread, whoever supplied that.
 */
final class ThreadPool implements Workers {
    private static final Logger log = LoggerFactory.getLogger(ThreadPool.class);

    private final Workers supply;
    private final Semaphore untaken;
    private final TransferQueue<Runnable> tasks = new LinkedTransferQueue<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** The supply runs each task that it is given on a thread of its own. */
    ThreadPool(Workers supply, int size) {
        this.supply = supply;
        untaken = new Semaphore(size);
    }

    @Override
    public void execute(Runnable task) {
        if (closed) {
            throw new RejectedExecutionException("The pool is closed");
        }
        if (!tasks.tryTransfer(task)) {
            if (untaken.tryAcquire()) {
                takeThreadFor(task);
            } else {
                tasks.add(task);
            }
        }
    }

    private void takeThreadFor(Runnable first) {
        AtomicReference<Runnable> handOver = new AtomicReference<>(first); // so that the thread does not retain it
        try {
            supply.execute(() -> serve(handOver));
        } catch (RuntimeException | Error noThread) {
            untaken.release();
            throw noThread;
        }
    }

    private void serve(AtomicReference<Runnable> first) {
        threads.add(Thread.currentThread());
        while (!closed) {
            try {
                runNext(first);
            } catch (OutOfMemoryError evenForTheLog) {
                // The pool would never replace this thread.
            }
            Thread.interrupted(); // a close sets the flag before it interrupts, so its interrupt is not missed
        }
        threads.remove(Thread.currentThread());
    }

    private void runNext(AtomicReference<Runnable> first) {
        try {
            (first.get() != null ? first.getAndSet(null) : tasks.take()).run();
        } catch (InterruptedException perhapsClosed) {
            // The caller looks.
        } catch (Throwable failure) {
            log.error("A pool's task failed", failure);
        }
        MDC.clear();
    }

    @Override
    public void close() {
        closed = true;
        tasks.clear();
        threads.forEach(Thread::interrupt);
        supply.close();
    }
}
