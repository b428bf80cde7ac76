package io.domainbus.sync;

import io.domainbus.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One reader at work, from its opening until it ends, fails or is cancelled. It reads a few steps ahead of the writer,
 * and never retries. Whichever thread stops it first releases what it holds, once.
 */
abstract class Run<T> {
    /** Where a run's steps go. */
    record Outlet<T>(Backend backend, Function<Entity<T>, StoredRow> encoder, Consumer<Arrival<T>> writer) {}

    private final Outlet<T> outlet;
    private final AtomicBoolean stopped = new AtomicBoolean();
    final ReadAhead readAhead = new ReadAhead();
    final Requests requests;

    Run(Outlet<T> outlet) {
        this.outlet = outlet;
        this.requests = new Requests(outlet.backend(), this::fail);
    }

    static <T> Run<T> of(Reader<T> reader, Outlet<T> outlet) {
        return reader instanceof Reader.Push<T, ?> push
                ? new PushRun<>(push, outlet)
                : new PullRun<>((Reader.Pull<T>) reader, outlet);
    }

    /** Makes the first request, or the next one after a pause. */
    abstract void proceed();

    /** Makes room for another step. */
    abstract void written(Step<T> step);

    /** Returns whether the run waits for {@link #proceed} after a step that has a pause. */
    abstract boolean pauses();

    /** Lets go of what the reader holds. */
    void release() {}

    /** Stops the run, and returns whether this call was the one to do it. */
    final boolean stop() {
        if (stopped.getAndSet(true)) {
            return false;
        }
        requests.close();
        release();
        return true;
    }

    final boolean isStopped() {
        return stopped.get();
    }

    final void emit(Step<T> step) {
        List<StoredRow> rows = new ArrayList<>(step.entities().size());
        for (Entity<T> entity : step.entities()) {
            rows.add(outlet.encoder().apply(entity));
        }
        if (!isStopped()) {
            outlet.writer().accept(new Arrival.Batch<>(this, step, rows));
        }
    }

    final void fail(Throwable error) {
        Causes.find(error, RetryAfterException.class)
                .ifPresent(request -> outlet.backend().pauseFor(request.delay()));
        if (stop()) {
            outlet.writer().accept(new Arrival.Failure<>(this, Failures.unwrap(error)));
        }
    }
}
