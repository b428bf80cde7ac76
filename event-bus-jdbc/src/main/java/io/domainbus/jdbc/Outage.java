package io.domainbus.jdbc;

import io.domainbus.RetryPolicy;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces the retries of a background job that keeps failing, and logs it without flooding. For one thread at a time. */
final class Outage {
    private static final Logger log = LoggerFactory.getLogger(Outage.class);
    private static final RetryPolicy BACK_OFF = RetryPolicy.exponential(Duration.ofMillis(100), Integer.MAX_VALUE)
            .maxDelay(Duration.ofSeconds(2))
            .jitter(0.2);
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(30);

    private final String job;
    private int failures;
    private boolean reported;
    private long nextLog = System.nanoTime();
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
        nextAttempt = now + BACK_OFF.delayBefore(++failures).toNanos();
        if (now - nextLog >= 0) {
            nextLog = now + LOG_INTERVAL;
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
