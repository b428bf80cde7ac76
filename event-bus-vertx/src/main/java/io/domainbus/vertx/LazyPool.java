package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A pool that is made on first use, which most never see. */
final class LazyPool implements Workers {
    private final BusScheduler scheduler;
    private final String name;
    private final int size;
    private @Nullable Workers workers;
    private boolean closed;

    LazyPool(BusScheduler scheduler, String name, int size) {
        this.scheduler = scheduler;
        this.name = name;
        this.size = size;
    }

    @Override
    public void execute(Runnable task) {
        open().execute(task);
    }

    private synchronized Workers open() {
        if (closed) {
            throw new RejectedExecutionException("The pool is closed");
        }
        if (workers == null) {
            workers = scheduler.workers(name, size);
        }
        return workers;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (workers != null) {
            workers.close();
        }
    }
}
