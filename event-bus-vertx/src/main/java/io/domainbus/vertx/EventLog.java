package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs trouble for one subject, at most ten lines in ten seconds, so that a failure storm cannot flood the log. */
final class EventLog {
    private static final Logger log = LoggerFactory.getLogger(VertxEventBus.class);
    private static final int LINES = 10;
    private static final long WINDOW_NANOS = Duration.ofSeconds(10).toNanos();

    private final String subject;
    private final BusScheduler scheduler;
    // Separate, so that a run of retries cannot crowd out the line about a dead letter.
    private final Allowance warnings = new Allowance();
    private final Allowance errors = new Allowance();

    EventLog(String subject, BusScheduler scheduler) {
        this.subject = subject;
        this.scheduler = scheduler;
    }

    void warn(Supplier<String> what) {
        String skipped = warnings.take(scheduler.nanoTime());
        if (skipped != null) {
            log.warn("{} {}{}", subject, what.get(), skipped);
        }
    }

    void error(String what, Throwable cause) {
        error(() -> what, cause);
    }

    /** The cause is logged as bounded text, since its message may hold anything. */
    void error(Supplier<String> what, Throwable cause) {
        String skipped = errors.take(scheduler.nanoTime());
        if (skipped != null) {
            log.error("{} {}{}: {}", subject, what.get(), skipped, Failures.stackTrace(cause));
        }
    }

    private static final class Allowance {
        private long windowStart;
        private int used;
        private long skipped;

        /** Returns null to skip the line, else a remark on the lines skipped before it. */
        synchronized @Nullable String take(long now) {
            if (used == 0 || now - windowStart >= WINDOW_NANOS) {
                windowStart = now;
                used = 0;
            }
            if (used == LINES) {
                skipped++;
                return null;
            }
            String remark = skipped > 0 ? " (" + skipped + " lines were skipped before this one)" : "";
            skipped = 0;
            return ++used == LINES ? remark + " (further lines are skipped for a while)" : remark;
        }
    }
}
