package io.domainbus.sync;

import io.domainbus.RetryPolicy;
import io.domainbus.support.Checks;
import io.domainbus.sync.source.Pause;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** When a polling source makes its next request. The first is made at once. A delay must be positive. Immutable. */
public final class Schedule {
    private final IntFunction<Duration> delays;
    private final boolean onlyWhenIdle;
    private final double jitter;

    private Schedule(IntFunction<Duration> delays, boolean onlyWhenIdle, double jitter) {
        this.delays = delays;
        this.onlyWhenIdle = onlyWhenIdle;
        this.jitter = jitter;
    }

    /** Waits between any two requests, so a backlog is read at one page per delay. */
    public static Schedule every(Duration delay) {
        Duration checked = Checks.positive(delay, "delay");
        return new Schedule(quietPolls -> checked, false, 0);
    }

    /** Asks again at once while there are more pages, and waits after the last. A single item always waits. */
    public static Schedule whenIdle(Duration delay) {
        Duration checked = Checks.positive(delay, "delay");
        return custom(quietPolls -> checked);
    }

    /** As {@link #whenIdle}, but the delay doubles up to the maximum while polls change nothing. A change resets it. */
    public static Schedule backingOff(Duration first, Duration max) {
        RetryPolicy delays = doubling(first, max);
        return custom(quietPolls -> delays.delayBefore(quietPolls + 1));
    }

    /**
     * As {@link #whenIdle}, with a delay of your own. The function is told how many polls in a row have changed nothing,
     * which is 0 after a change. It must not block. If it throws or gives no positive delay, the source fails.
     */
    public static Schedule custom(IntFunction<Duration> delayAfterQuietPolls) {
        return new Schedule(Checks.notNull(delayAfterQuietPolls, "delayAfterQuietPolls"), true, 0);
    }

    /** Moves each delay at random by up to this fraction of itself, from 0 to 1, in either direction. Default: 0. */
    public Schedule jitter(double fraction) {
        RetryPolicy unused = RetryPolicy.none().jitter(fraction); // refuses one that is out of range
        return new Schedule(delays, onlyWhenIdle, fraction);
    }

    static RetryPolicy doubling(Duration first, Duration max) {
        if (Checks.positive(max, "max").compareTo(Checks.positive(first, "first")) < 0) {
            throw new IllegalArgumentException("max, " + max + ", must not be less than first, " + first);
        }
        return RetryPolicy.exponential(first, Integer.MAX_VALUE).maxDelay(max);
    }

    /** Returns the pause after a page. */
    Pause after(boolean last) {
        return last || !onlyWhenIdle ? this::delay : Pause.NONE;
    }

    private Duration delay(int quietPolls) {
        Duration delay = Checks.positive(delays.apply(quietPolls), "A schedule's delay");
        return delay.plusNanos((long)
                ((double) delay.toNanos() * jitter * ThreadLocalRandom.current().nextDouble(-1, 1)));
    }
}
