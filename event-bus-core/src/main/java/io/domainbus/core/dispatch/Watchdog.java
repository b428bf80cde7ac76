package io.domainbus.core.dispatch;

import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a busy subscription four times a second, so that no event pays for a clock read. It enforces the attempt
 * timeout, notices attempts that run long, and lapses when there is nothing to watch. Guarded by the subscription's lock.
 */
final class Watchdog {
    /** An attempt that takes longer counts as stuck. */
    static final Duration LONG = Duration.ofSeconds(1);

    private static final long TICK_NANOS = Duration.ofMillis(250).toNanos();

    private final Guard guard;
    private final Lanes lanes;
    private final Attempts attempts;
    private final Run run;
    private final BooleanSupplier hasWorkers;
    private final BusScheduler scheduler;
    private final boolean isConcurrent;

    /** Zero for none. */
    private final long timeoutNanos;

    private @Nullable Registration timer;
    private long lastTick;
    private long sampledPosition = -1;
    private long sampledSince;

    Watchdog(Setup setup, Guard guard, Lanes lanes, Attempts attempts, Run run, BooleanSupplier hasWorkers) {
        this.guard = guard;
        this.lanes = lanes;
        this.attempts = attempts;
        this.run = run;
        this.hasWorkers = hasWorkers;
        scheduler = setup.scheduler();
        isConcurrent = setup.options().concurrency() > 1;
        timeoutNanos = setup.options().attemptTimeout().orElse(Duration.ZERO).toNanos();
    }

    void start() {
        if (timer == null) {
            lastTick = scheduler.nanoTime();
            arm(TICK_NANOS);
        }
    }

    void stop() {
        if (timer != null) {
            timer.close();
        }
    }

    /** Returns the time for an attempt that starts now: exact if it can time out, else up to a tick early. */
    long startTime() {
        return timeoutNanos > 0 ? scheduler.nanoTime() : lastTick;
    }

    /** Returns since when a run has been in the event at this position, up to a tick early. */
    long since(long position) {
        return position == sampledPosition ? sampledSince : lastTick;
    }

    private void tick() {
        long position = run.position();
        sampledSince = since(position);
        sampledPosition = position;
        lastTick = scheduler.nanoTime();
        Attempt inRun = run.watched();
        boolean awaitsStage = inRun != null && inRun.over != null;
        long next = hasWorkers.getAsBoolean() && !awaitsStage ? TICK_NANOS : Long.MAX_VALUE;
        for (Attempt attempt : List.copyOf(attempts.open())) {
            next = Math.min(next, inspect(attempt));
        }

        if (inRun != null && timeoutNanos > 0) {
            next = Math.min(next, inspect(inRun));
        }
        timer = null;
        if (next < Long.MAX_VALUE) {
            arm(next);
        }
    }

    /** Returns how soon the attempt needs another look. */
    private long inspect(Attempt attempt) {
        long age = lastTick - attempt.startedAt;
        boolean isLong = age >= LONG.toNanos();
        if (isLong && isConcurrent) { // otherwise nothing could use the places that it frees
            attempt.lanes().forEach(lanes::runsLong);
        }
        if (timeoutNanos > 0 && age < timeoutNanos) {
            return timeoutNanos - age;
        } else if (timeoutNanos > 0) {
            attempts.timeOut(attempt);
        }
        return isLong ? Long.MAX_VALUE : TICK_NANOS;
    }

    /** An attempt may start at any time, so it is never for longer than a tick, or than the timeout. */
    private void arm(long nanos) {
        long longest = timeoutNanos > 0 ? Math.min(TICK_NANOS, timeoutNanos) : TICK_NANOS;
        timer = guard.later(Duration.ofNanos(Math.min(nanos, longest)), this::tick);
    }
}
