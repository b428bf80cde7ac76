package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;

/**
 * Thrown by a source, or the cause of what it throws, when the backend asks for a pause. No source or partition of that
 * collection makes a request until it is over.
 */
public final class RetryAfterException extends RuntimeException {
    private final Duration delay;

    /** A negative delay, as from a date that has passed, counts as zero. */
    public RetryAfterException(Duration delay) {
        super("The backend asked for a pause of " + delay);
        this.delay = Checks.notNull(delay, "delay").isNegative() ? Duration.ZERO : Checks.notNegative(delay, "delay");
    }

    public Duration delay() {
        return delay;
    }
}
