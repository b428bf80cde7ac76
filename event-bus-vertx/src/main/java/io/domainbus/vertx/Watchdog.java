package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Samples a busy subscription four times a second, so that no event pays for a clock read, and enforces the attempt
 * timeout. It lapses when no worker is running and no deadline is ahead. Guarded by the lanes' lock.
 */
final class Watchdog {
    private static final long TICK_NANOS = Duration.ofMillis(250).toNanos();

    private final Lanes lanes;
    private final BusScheduler scheduler;
    private final @Nullable Duration timeout;
    private @Nullable Registration timer;
    private long lastTick;

    private long sampledHead = -1;
    private long headSince;

    Watchdog(Lanes lanes) {
        this.lanes = lanes;
        scheduler = lanes.subscriber.engine.scheduler;
        timeout = lanes.subscriber.options.attemptTimeout().orElse(null);
    }

    void start() {
        if (timer == null) {
            lastTick = scheduler.nanoTime();
            arm(Long.MAX_VALUE);
        }
    }

    void stop() {
        if (timer != null) {
            timer.close();
        }
    }

    /** Returns the time for an attempt that starts now: exact if it can time out, else up to a tick early. */
    long startTime() {
        return timeout != null ? scheduler.nanoTime() : lastTick;
    }

    /** Returns since when the express path has been in the event at this position, up to a tick early. */
    long since(long head) {
        return head == sampledHead ? headSince : lastTick;
    }

    TimeoutException timeoutError(@Nullable Throwable cause) {
        TimeoutException error = new TimeoutException(
                "The attempt timed out after " + requireNonNull(timeout).toMillis() + " ms");
        error.initCause(cause);
        return error;
    }

    private void tick() {
        long head = lanes.head();
        headSince = since(head);
        sampledHead = lanes.dispatcher.express.isIn(head) ? head : -1;
        lastTick = scheduler.nanoTime();
        long untilDeadline = timeout != null ? timeOutOverdue(timeout.toNanos()) : Long.MAX_VALUE;
        timer = null;
        if (lanes.dispatcher.hasWorkers() || untilDeadline < Long.MAX_VALUE) {
            arm(untilDeadline);
        }
    }

    /** Returns the time until the next deadline. */
    private long timeOutOverdue(long limit) {
        long soonest = Long.MAX_VALUE;
        for (Attempt attempt : List.copyOf(lanes.dispatcher.running)) {
            long left = attempt.startedAt + limit - lastTick;
            if (left <= 0) {
                lanes.dispatcher.timeOut(attempt);
            } else {
                soonest = Math.min(soonest, left);
            }
        }
        return soonest;
    }

    /** A worker may start an attempt at any time, so then it is never for longer than the timeout. */
    private void arm(long untilDeadline) {
        long tick = timeout != null ? Math.min(TICK_NANOS, timeout.toNanos()) : TICK_NANOS;
        long delay = lanes.dispatcher.hasWorkers() ? Math.min(tick, untilDeadline) : untilDeadline;
        timer = lanes.later(Duration.ofNanos(delay), this::tick);
    }
}
