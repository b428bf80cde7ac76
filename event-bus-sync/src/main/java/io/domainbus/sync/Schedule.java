package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;

/** When a polling source makes its next request. The first is made at once. A delay must be positive. Immutable. */
public final class Schedule {
    private final Duration delay;
    private final boolean onlyWhenIdle;

    private Schedule(Duration delay, boolean onlyWhenIdle) {
        this.delay = Checks.positive(delay, "delay");
        this.onlyWhenIdle = onlyWhenIdle;
    }

    /** Waits between any two requests, so a backlog is read at one page per delay. */
    public static Schedule every(Duration delay) {
        return new Schedule(delay, false);
    }

    /** Asks again at once after a page that held entities, and waits after an empty one. A single item always waits. */
    public static Schedule whenIdle(Duration delay) {
        return new Schedule(delay, true);
    }

    Duration delay(boolean idle) {
        return idle || !onlyWhenIdle ? delay : Duration.ZERO;
    }
}
