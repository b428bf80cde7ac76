package io.domainbus.sync.source;

import io.domainbus.support.Failures;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One reader at work, from its opening until it ends, fails or is cancelled. It reads a little ahead of the writer, and
 * never retries. Whichever thread stops it first releases what it holds, once.
 */
public abstract class Run<R extends Reading> {
    /** Takes what runs bring, on their threads, and tells their supervisors in the same order, on the writer's. */
    public interface Outlet<R extends Reading> {
        void read(Run<R> run, R reading);

        void failed(Run<R> run, Throwable error);

        /** The stream has ended without an error. */
        void hungUp(Run<R> run);
    }

    private final AtomicBoolean stopped = new AtomicBoolean();
    private volatile @Nullable Instant lastHeard;
    final Backend backend;
    final Outlet<R> outlet;
    final ReadAhead readAhead = new ReadAhead();
    final Requests requests;

    Run(Backend backend, Outlet<R> outlet) {
        this.backend = backend;
        this.outlet = outlet;
        this.requests = new Requests(backend, this::fail);
    }

    static <R extends Reading> Run<R> of(Reader<R> reader, Backend backend, Outlet<R> outlet) {
        return reader instanceof Reader.Push<R, ?> push
                ? new PushRun<>(push, backend, outlet)
                : new PullRun<>((Reader.Pull<R>) reader, backend, outlet);
    }

    public final boolean isStopped() {
        return stopped.get();
    }

    /** Returns the most of its readings that should share a transaction. */
    public final int group() {
        return readAhead.group();
    }

    /** Makes the first request, or the next one after a pause. */
    abstract void proceed();

    /** Makes room for another reading. */
    abstract void written(R reading);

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

    final @Nullable Instant lastHeard() {
        return lastHeard;
    }

    final void emit(R reading) {
        lastHeard = backend.scheduler().clock().instant();
        outlet.read(this, reading);
    }

    final void fail(Throwable error) {
        backend.pauseIfAsked(error);
        if (stop()) {
            outlet.failed(this, Failures.unwrap(error));
        }
    }
}
