package io.domainbus.jdbc;

import io.domainbus.spi.Backoff;
import io.domainbus.support.Failures;
import io.domainbus.support.LogThrottle;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces the retries of a background job that keeps failing, and logs it without flooding. For one thread at a time. */
final class Outage {
    private static final Logger log = LoggerFactory.getLogger(Outage.class);

    private final String job;
    private final LogThrottle throttle = new LogThrottle(1, Duration.ofSeconds(30));
    private int failures;
    private boolean reported;

    private long nextAttempt = System.nanoTime();

    /** The job completes the sentence "Cannot …". */
    Outage(String job) {
        this.job = job;
    }

    /** Runs the job, unless it is backing off. */
    void attempt(Runnable run) {
        if (remainingNanos() > 0) {
            return;
        }
        try {
            run.run();
            ended();
        } catch (RuntimeException | Error failure) {
            failed(failure);
        }
    }

    long remainingNanos() {
        return Math.max(0, nextAttempt - System.nanoTime());
    }

    void failed(Throwable failure) {
        long now = System.nanoTime();
        nextAttempt = now + Backoff.after(++failures).toNanos();
        if (throttle.admit(now) != null) {
            reported = true;
            log.warn(
                    "Cannot {}; will keep trying (failures in a row: {}): {}",
                    job,
                    failures,
                    Failures.stackTrace(failure));
        }
    }

    void ended() {
        if (reported) {
            log.info("Able to {} again (failures in a row: {})", job, failures);
        }
        reported = false;
        failures = 0;
    }
}
