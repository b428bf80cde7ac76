package io.domainbus.core.dispatch;

import io.domainbus.BusScheduler.Workers;
import io.domainbus.core.support.HeapSpikes;
import io.domainbus.spi.Backoff;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Where one subscription's work runs, and in what state it finds its thread: with no MDC and no interrupt, and with the
 * class loader of the thread that subscribed. A thread that others need too gets its own state back.
 */
final class Threads {
    private final Setup setup;
    private final SharedThreads shared;
    private final Dispatcher owner;
    private final @Nullable Executor loop;
    private final Workers handlerPool;
    private final Workers storePool;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private volatile boolean closed;

    Threads(Setup setup, SharedThreads shared, Dispatcher owner) {
        this.setup = setup;
        this.shared = shared;
        this.owner = owner;
        loop = setup.runsOnLoop() ? setup.scheduler().loop() : null;
        handlerPool = setup.scheduler().workers(setup.name(), setup.options().concurrency());
        storePool = setup.scheduler().workers("store", 1);
    }

    /** Returns whether handlers run on an event loop or a supplied executor, which others need too. */
    boolean areShared() {
        return loop != null || shared.hasSupplied();
    }

    void runHandler(Runnable task) {
        run(loop != null ? loop : shared.hasSupplied() ? null : handlerPool, asOwnWork(task), 0);
    }

    /** Runs calls to a store, one at a time and in order, apart from the handlers so that neither holds up the other. */
    void runStore(Runnable task) {
        run(storePool, asOwnWork(task), 0);
    }

    /** Runs the task on the executor, or on the supplied one if that is null, asking until there is a thread. */
    private void run(@Nullable Executor executor, Runnable task, int refusals) {
        try {
            if (executor != null) {
                executor.execute(task);
            } else {
                shared.submit(task, handlerPool, noThread -> tryAgain(null, task, refusals + 1, noThread));
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            tryAgain(executor, task, refusals + 1, noThread);
        }
    }

    private void tryAgain(@Nullable Executor executor, Runnable task, int refusals, Throwable cause) {
        if (!closed) {
            setup.log().error("could not get a thread, and will try again", cause);
            setup.scheduler().schedule(Backoff.after(refusals), () -> run(executor, task, refusals));
        }
    }

    private Runnable asOwnWork(Runnable task) {
        return () -> {
            Thread thread = Thread.currentThread();
            ClassLoader ownLoader = thread.getContextClassLoader();
            Map<String, String> ownMdc = MDC.getCopyOfContextMap();
            tidy(thread);
            try {
                shared.workFor(owner, task);
            } catch (OutOfMemoryError full) {
                HeapSpikes.note(full);
                throw full;
            } finally {
                MDC.clear();
                useLoader(thread, ownLoader);
                if (ownMdc != null) {
                    MDC.setContextMap(ownMdc);
                }
            }
        };
    }

    /** Takes from the calling thread what one event's handler may have left on it for the next. */
    void tidy(Thread thread) {
        tidy(thread, true);
    }

    /** The MDC may stay if the next event sets it. */
    void tidy(Thread thread, boolean withMdc) {
        if (withMdc) {
            MDC.clear();
        }
        useLoader(thread, loader);
    }

    private static void useLoader(Thread thread, @Nullable ClassLoader loader) {
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
    }

    void close() {
        closed = true;
        handlerPool.close();
        storePool.close();
    }
}
