package io.domainbus.sync.support;

import io.domainbus.BusScheduler;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Enforces a time limit on something that happens again and again, with one timer a limit instead of one each time. */
public final class Watchdog {
    private final BusScheduler scheduler;
    private final Alarm alarm;

    public Watchdog(BusScheduler scheduler) {
        this.scheduler = scheduler;
        this.alarm = new Alarm(scheduler, Runnable::run);
    }

    /**
     * Runs the action, which must not block, once the wait has lasted as long as the limit.
     *
     * @param waitingSince when the present wait began, or the present time if there is none
     */
    public void watch(Duration limit, LongSupplier waitingSince, Runnable action) {
        Duration left = limit.minusNanos(scheduler.nanoTime() - waitingSince.getAsLong());
        if (left.isNegative() || left.isZero()) {
            action.run();
        } else {
            alarm.set(left, () -> watch(limit, waitingSince, action));
        }
    }

    public void close() {
        alarm.close();
    }
}
