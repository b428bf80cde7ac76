package io.domainbus.sync;

import io.domainbus.BusScheduler;
import io.domainbus.sync.SourceStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one source running: opens it when its strategy needs it, waits out its pauses, and after a failure reopens it
 * from the stored state.
 *
 * <p>Only the partition's writer changes it. Other threads may read the status and {@link #cancel} the run, so what
 * they see is volatile, or under the rate's lock.
 */
final class Supervisor<T> {
    private final Role<T> role;
    private final BusScheduler scheduler;
    private final Run.Outlet<T> outlet;
    private final Reporter reporter;
    private final Alarm alarm;
    private final Rate applied;

    private volatile State state = State.PENDING;
    private volatile @Nullable Run<T> run;
    private volatile @Nullable Throwable lastError;
    private volatile @Nullable Instant nextAttempt;
    private int phase;
    private int failures;
    private long stableFrom;
    private boolean caughtUp;
    private boolean pollAgain;

    Supervisor(Role<T> role, Run.Outlet<T> outlet, Reporter reporter, Executor writer) {
        this.role = role;
        this.scheduler = outlet.backend().scheduler();
        this.outlet = outlet;
        this.reporter = reporter;
        this.alarm = new Alarm(scheduler, writer);
        this.applied = new Rate(scheduler.nanoTime());
    }

    Role<T> role() {
        return role;
    }

    boolean owns(Run<T> candidate) {
        return run == candidate;
    }

    boolean hasBacklog() {
        return role.kind() == Role.Kind.BACKLOG && !caughtUp;
    }

    /** Opens or ends the source, as the stored state demands. */
    void reconcile(SyncState stored) {
        Role.Need need = role.need().apply(stored);
        if (need == Role.Need.DONE) {
            caughtUp = true;
            end(State.COMPLETED);
        } else if (need == Role.Need.NOW && state == State.PENDING) {
            Run<T> opened = Run.of(role.phases().get(phase).apply(stored), outlet);
            run = opened;
            proceed(opened);
        }
    }

    /** Hears that a step of the present run has been committed, and whether that commit changed anything. */
    void written(Run<T> from, Step<T> step, boolean changed) {
        synchronized (applied) {
            applied.add(step.entities().size(), scheduler.nanoTime());
        }
        caughtUp |= step.caughtUp();
        Duration pause = step.pause();
        boolean polled = pause != null && !pause.isZero() && from.pauses();
        if (changed || polled) {
            recovered();
        } else if (!from.pauses()) {
            heardFromStream();
        }
        from.written(step);
        if (pause == null) {
            phaseEnded();
        } else if (polled && pollAgain) {
            proceed(from);
        } else if (polled) {
            await(State.IDLE, pause, () -> proceed(from));
        }
    }

    void failed(Throwable error) {
        lastError = error;
        end(State.RUNNING);
        Duration delay = reporter.backOff(
                role.name(), error, ++failures, outlet.backend().remainingPause());
        stableFrom = scheduler.nanoTime() + 2 * delay.toNanos();
        await(State.BACKING_OFF, delay, this::reopen);
    }

    /** Has the source ask its backend now. A request already under way may predate the caller's write, so it is repeated. */
    void pollNow() {
        Run<T> current = run;
        if (state == State.IDLE && current != null) {
            proceed(current);
        } else if (state == State.COMPLETED) {
            reopen();
        } else {
            pollAgain = current != null && current.pauses();
        }
    }

    /** Stops the present run from any thread. */
    void cancel() {
        Run<T> current = run;
        if (current != null) {
            current.stop();
        }
    }

    void stop() {
        end(state == State.COMPLETED ? State.COMPLETED : State.STOPPED);
    }

    SourceStatus status(SyncState stored) {
        synchronized (applied) {
            return new SourceStatus(
                    role.name(),
                    state,
                    applied.count(),
                    applied.perSecond(scheduler.nanoTime()),
                    Optional.ofNullable(stored.position(role.name()).cursor()),
                    Optional.ofNullable(lastError),
                    Optional.ofNullable(nextAttempt));
        }
    }

    private void proceed(Run<T> current) {
        enter(State.RUNNING);
        pollAgain = false;
        current.proceed();
    }

    private void phaseEnded() {
        if (phase + 1 < role.phases().size()) {
            phase++;
            end(State.PENDING);
            return;
        }
        recovered();
        end(State.COMPLETED);
        if (pollAgain) {
            reopen();
        }
    }

    /** A heartbeat shows that the stream works, but resets the back-off only once it has lasted, lest the two spin. */
    private void heardFromStream() {
        lastError = null;
        if (scheduler.nanoTime() - stableFrom >= 0) {
            failures = 0;
        }
    }

    private void recovered() {
        failures = 0;
        lastError = null;
    }

    private void reopen() {
        phase = 0;
        enter(State.PENDING);
    }

    private void await(State waiting, Duration delay, Runnable then) {
        nextAttempt = scheduler.clock().instant().plus(delay);
        state = waiting;
        alarm.set(delay, then);
    }

    private void end(State next) {
        cancel();
        run = null;
        enter(next);
    }

    private void enter(State next) {
        alarm.clear();
        nextAttempt = null;
        state = next;
    }
}
