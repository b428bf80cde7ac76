package io.domainbus.benchmarks.durablesoak;

import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What a run prints, from any thread. Each line has the time of day, as the service's log has. */
final class Report {
    private static final int MOST_SHOWN = 50;

    private final AtomicInteger violations = new AtomicInteger();

    void say(String line) {
        System.out.println(LocalTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS) + " " + line);
    }

    void violation(String what) {
        if (violations.incrementAndGet() <= MOST_SHOWN) {
            say("VIOLATION: " + what);
        }
    }

    int violations() {
        return violations.get();
    }
}
