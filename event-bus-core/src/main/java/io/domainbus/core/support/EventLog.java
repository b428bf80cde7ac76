package io.domainbus.core.support;

import io.domainbus.BusScheduler;
import io.domainbus.support.Failures;
import io.domainbus.support.LogThrottle;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Logs for one subject: at most ten warnings and ten errors in ten seconds. */
public final class EventLog {
    private static final int LINES = 10;
    private static final Duration PERIOD = Duration.ofSeconds(10);

    private final Logger logger;
    private final String subject;
    private final BusScheduler scheduler;

    // Separate, so that a run of retries cannot crowd out the line about a dead letter.
    private final LogThrottle warnings = new LogThrottle(LINES, PERIOD);
    private final LogThrottle errors = new LogThrottle(LINES, PERIOD);

    public EventLog(Logger logger, String subject, BusScheduler scheduler) {
        this.logger = logger;
        this.subject = subject;
        this.scheduler = scheduler;
    }

    /** Returns the log of another subject, with limits of its own. */
    public EventLog about(String other) {
        return new EventLog(logger, other, scheduler);
    }

    /** Returns the logger itself, for lines that must not be skipped. */
    public Logger unthrottled() {
        return logger;
    }

    public void warn(Supplier<String> what) {
        String remark = warnings.admit(scheduler.nanoTime());
        if (remark != null) {
            logger.warn("{} {}{}", subject, what.get(), remark);
        }
    }

    public void error(String what, Throwable cause) {
        error(() -> what, cause);
    }

    /** The cause is logged as bounded text, since its message may hold anything. */
    public void error(Supplier<String> what, Throwable cause) {
        String remark = errors.admit(scheduler.nanoTime());
        if (remark != null) {
            logger.error("{} {}{}: {}", subject, what.get(), remark, Failures.stackTrace(cause));
        }
    }

    @Override
    public String toString() {
        return subject;
    }
}
