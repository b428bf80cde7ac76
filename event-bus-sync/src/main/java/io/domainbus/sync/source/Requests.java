package io.domainbus.sync.source;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.BusScheduler;
import io.domainbus.sync.support.Alarm;
import io.domainbus.sync.support.Serial;
import io.domainbus.sync.support.Watchdog;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes one run's requests, one at a time, after any pause that the backend has asked for and within the timeout.
 *
 * <p>A request is queued, then running, then over. The thread that runs it is known only while it runs, and is
 * interrupted only under the lock, so an interrupt never reaches the pool's next task.
 */
final class Requests {
    /** A call into users' code. */
    interface Call {
        void run() throws Exception;
    }

    private final Backend backend;
    private final BusScheduler scheduler;
    private final Consumer<Throwable> onFailure;
    private final Serial serial;
    private final Alarm pause;
    private final Watchdog watchdog;

    @GuardedBy("this")
    private int queued;

    @GuardedBy("this")
    private @Nullable Thread running;

    @GuardedBy("this")
    private @Nullable Thread signalling;

    @GuardedBy("this")
    private long since;

    @GuardedBy("this")
    private boolean closed;

    Requests(Backend backend, Consumer<Throwable> onFailure) {
        this.backend = backend;
        this.scheduler = backend.scheduler();
        this.onFailure = onFailure;
        this.serial = new Serial(scheduler, backend.threads(), () -> onFailure.accept(threadsEnded()));
        this.pause = new Alarm(scheduler, Runnable::run);
        this.watchdog = new Watchdog(scheduler);
        watchdog.watch(backend.timeout(), this::waitingSince, () -> onFailure.accept(timeout()));
    }

    void make(Call request) {
        synchronized (this) {
            if (queued++ == 0 && running == null) {
                since = scheduler.nanoTime();
            }
        }
        serial.execute(() -> run(request));
    }

    /** Runs a call that is no request of its own, such as a signal to a stream, in turn and without a limit. */
    void signal(Call call) {
        serial.execute(() -> {
            synchronized (this) {
                signalling = Thread.currentThread();
            }
            attempt(call);
        });
    }

    /** Returns when the pause ends that the backend has asked for, if a request is waiting for that. */
    Optional<Instant> pausedUntil() {
        return pause.dueAt();
    }

    /** Interrupts the running request, or a stream that blocks when it is signalled, and makes no more requests. */
    synchronized void close() {
        closed = true;
        pause.close();
        watchdog.close();
        if (running != null) {
            running.interrupt();
        }
        if (signalling != null && signalling != Thread.currentThread()) {
            signalling.interrupt();
        }
    }

    private void run(Call request) {
        Duration wait = backend.remainingPause();
        synchronized (this) {
            queued--;
            if (closed) {
                return;
            }
            if (!wait.isZero()) {
                pause.set(wait, () -> make(request));
                return;
            }
            running = Thread.currentThread();
            since = scheduler.nanoTime();
            backend.started(since);
        }
        attempt(request);
    }

    private void attempt(Call call) {
        try {
            call.run();
        } catch (Throwable error) {
            onFailure.accept(error);
        } finally { // or a close would interrupt whatever the thread does next
            synchronized (this) {
                running = null;
                signalling = null;
                since = scheduler.nanoTime();
                Thread.interrupted();
            }
        }
    }

    /** A queued request is not late as long as the queue moves. */
    private synchronized long waitingSince() {
        if (running != null) {
            return since;
        }
        long lastStart = backend.lastStart();
        return queued == 0 ? scheduler.nanoTime() : lastStart - since > 0 ? lastStart : since;
    }

    private synchronized TimeoutException timeout() {
        return new TimeoutException(
                running != null
                        ? "The backend did not answer within " + backend.timeout()
                        : "All of the collection's request threads have been stuck for " + backend.timeout());
    }

    private static BusClosedException threadsEnded() {
        return new BusClosedException("The sync's threads have ended");
    }
}
