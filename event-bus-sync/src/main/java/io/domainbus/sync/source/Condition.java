package io.domainbus.sync.source;

import java.time.Instant;
import java.util.Optional;

/**
 * How a supervised source is faring at one moment.
 *
 * @param current false from a failure or a hang-up until the source is in touch with its backend again
 */
public record Condition(
        Activity activity,
        boolean current,
        long applied,
        double perSecond,
        Optional<Throwable> lastError,
        Optional<Instant> nextAttempt,
        Optional<Instant> lastHeard) {
    /** A supervisor's states. */
    public enum Activity {
        PENDING,
        RUNNING,
        IDLE,
        BACKING_OFF,
        COMPLETED,
        STOPPED
    }
}
