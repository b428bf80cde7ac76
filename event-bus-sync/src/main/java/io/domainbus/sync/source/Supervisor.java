package io.domainbus.sync.source;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusScheduler;
import io.domainbus.spi.Backoff;
import io.domainbus.sync.source.Condition.Activity;
import io.domainbus.sync.support.Alarm;
import java.io.EOFException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one source running: opens its readers one after another, waits out their pauses, and after a failure starts
 * again with the first.
 *
 * <pre>
 * PENDING --open--> RUNNING --pause--> IDLE --timer--> RUNNING
 *                   RUNNING --failure, or a hang-up that is followed by a reconnect--> BACKING_OFF --timer--> PENDING
 *                   RUNNING --no more work--> PENDING if another reader follows, else COMPLETED --pollNow--> PENDING
 * </pre>
 *
 * <p>Only the partition's writer changes it. Other threads may read the condition and {@link #cancel} the run, so what
 * they see is volatile, or under the rate's lock.
 */
public final class Supervisor<R extends Reading> {
    /** A stream that ends sooner than this, having brought nothing, has failed. */
    private static final Duration SHORTEST_STREAM = Duration.ofSeconds(10);

    /** What the commit of a reading changed. */
    public enum Effect {
        NOTHING,
        STATE,
        ROWS
    }

    /** Who is told of the source's troubles. */
    public interface Reports {
        /** Reports a failure, and returns how long to back off. */
        Duration failed(String source, Throwable error, int attempt, Duration atLeast);

        /** Reports a stream that has ended and will not be reopened. */
        void ended(String source);
    }

    private final String name;
    private final List<Supplier<Reader<R>>> phases;
    private final Backend backend;
    private final BusScheduler scheduler;
    private final Run.Outlet<R> outlet;
    private final Reports reports;
    private final Alarm alarm;
    private final Rate applied;

    private volatile Activity activity = Activity.PENDING;
    private volatile @Nullable Run<R> run;
    private volatile @Nullable Throwable lastError;
    private volatile @Nullable Instant heardBefore;
    private volatile boolean outOfTouch;
    private volatile long stableFrom;

    private int phase;
    private int failures;

    /** How many polls in a row have changed no row; -1 once the present one has. */
    private int quietPolls;

    private long opened;
    private boolean progressed;
    private boolean caughtUp;
    private boolean pollAgain;

    public Supervisor(
            String name,
            List<Supplier<Reader<R>>> phases,
            Backend backend,
            Run.Outlet<R> outlet,
            Reports reports,
            Executor writer) {
        this.name = name;
        this.phases = phases;
        this.backend = backend;
        this.scheduler = backend.scheduler();
        this.outlet = outlet;
        this.reports = reports;
        this.alarm = new Alarm(scheduler, writer);
        this.applied = new Rate(scheduler.nanoTime());
        this.stableFrom = scheduler.nanoTime();
    }

    public boolean owns(Run<R> candidate) {
        return run == candidate;
    }

    public boolean hasCaughtUp() {
        return caughtUp;
    }

    /** Opens the source if it is pending. */
    public void open() {
        if (activity == Activity.PENDING) {
            Run<R> next = Run.of(phases.get(phase).get(), backend, outlet);
            run = next;
            opened = scheduler.nanoTime();
            progressed = false;
            proceed(next);
        }
    }

    /** Ends a source whose work is done, if only by another. */
    public void complete() {
        caughtUp = true;
        outOfTouch = false;
        end(Activity.COMPLETED);
    }

    /** Hears that a reading of the present run has been committed. */
    public void written(R reading, Effect effect) {
        Run<R> from = requireNonNull(run);
        synchronized (applied) {
            applied.add(reading.size(), scheduler.nanoTime());
        }
        Pause pause = reading.pause();
        boolean streams = from instanceof PushRun;
        boolean waits = !streams && pause != null && pause != Pause.NONE;
        caughtUp |= reading.caughtUp();
        progressed |= effect != Effect.NOTHING;
        quietPolls = effect == Effect.ROWS ? -1 : quietPolls;
        if (effect != Effect.NOTHING || waits) {
            recovered();
        } else if (streams) {
            heardFromStream();
        }
        if (phase == phases.size() - 1 && (streams || reading.caughtUp() || isPoll(pause))) {
            outOfTouch = false;
        }
        from.written(reading);
        if (pause == null) {
            phaseEnded();
        } else if (waits) {
            rest(from, pause);
        }
    }

    public void failed(Throwable error) {
        lastError = error;
        loseTouch();
        backOff(reports.failed(name, error, ++failures, backend.remainingPause()));
    }

    /** Hears that the present run's stream has ended. Servers end streams as a routine, so that alone is no failure. */
    public void hungUp() {
        if (!(run instanceof PushRun<R, ?> stream && stream.reconnects())) {
            outOfTouch = true;
            reports.ended(name);
            phaseEnded();
        } else if (progressed || scheduler.nanoTime() - opened >= SHORTEST_STREAM.toNanos()) {
            recovered();
            loseTouch();
            backOff(Backoff.after(1));
        } else {
            failed(new EOFException("The stream ended soon after it was opened, and had brought nothing new"));
        }
    }

    /** Has the source ask its backend now. A request already under way may predate the caller's write, so it is repeated. */
    public void pollNow() {
        Run<R> current = run;
        if (activity == Activity.IDLE && current != null) {
            proceed(current);
        } else if (activity == Activity.COMPLETED) {
            reopen();
        } else {
            pollAgain = current instanceof PullRun;
        }
    }

    /** Stops the present run from any thread. */
    public void cancel() {
        Run<R> current = run;
        if (current != null) {
            current.stop();
        }
    }

    public void stop() {
        end(activity == Activity.COMPLETED ? Activity.COMPLETED : Activity.STOPPED);
    }

    public Condition condition() {
        Run<R> current = run;
        long now = scheduler.nanoTime();
        // A stream that promises no heartbeats can show that it works only by staying open.
        boolean lasted =
                current instanceof PushRun<R, ?> stream && stream.isOpenWithoutHeartbeats() && now - stableFrom >= 0;
        Optional<Instant> heldUntil = Optional.ofNullable(current).flatMap(each -> each.requests.pausedUntil());
        synchronized (applied) {
            return new Condition(
                    heldUntil.isPresent() ? Activity.BACKING_OFF : activity,
                    heldUntil.isEmpty() && (lasted || !outOfTouch),
                    applied.count(),
                    applied.perSecond(now),
                    Optional.ofNullable(lasted ? null : lastError),
                    heldUntil.or(alarm::dueAt),
                    Optional.ofNullable(lastHeard(current)));
        }
    }

    private static boolean isPoll(@Nullable Pause pause) {
        return pause != Pause.NONE && pause != Pause.UNTIL_WRITTEN;
    }

    private @Nullable Instant lastHeard(@Nullable Run<R> current) {
        Instant heard = current == null ? null : current.lastHeard();
        return heard == null ? heardBefore : heard;
    }

    private void rest(Run<R> from, Pause pause) {
        if (!isPoll(pause)) {
            from.proceed();
        } else if (pollAgain) {
            proceed(from);
        } else {
            try {
                await(Activity.IDLE, pause.after(++quietPolls), () -> proceed(from));
            } catch (RuntimeException usersSchedule) {
                failed(usersSchedule);
            }
        }
    }

    private void proceed(Run<R> current) {
        enter(Activity.RUNNING);
        pollAgain = false;
        current.proceed();
    }

    private void phaseEnded() {
        if (phase + 1 < phases.size()) {
            phase++;
            end(Activity.PENDING);
            return;
        }
        recovered();
        end(Activity.COMPLETED);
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

    private void loseTouch() {
        outOfTouch = true;
        end(Activity.RUNNING);
    }

    private void backOff(Duration delay) {
        stableFrom = scheduler.nanoTime() + 2 * delay.toNanos();
        await(Activity.BACKING_OFF, delay, this::reopen);
    }

    private void reopen() {
        phase = 0;
        enter(Activity.PENDING);
    }

    private void await(Activity waiting, Duration delay, Runnable then) {
        alarm.set(delay, then);
        activity = waiting;
    }

    private void end(Activity next) {
        cancel();
        heardBefore = lastHeard(run);
        run = null;
        enter(next);
    }

    private void enter(Activity next) {
        activity = next;
        alarm.clear();
    }
}
