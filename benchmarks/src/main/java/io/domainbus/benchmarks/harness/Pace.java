package io.domainbus.benchmarks.harness;

import java.time.Duration;

/**
 * How long one JVM runs.
 *
 * @param warmUp rounds are run and verified, but not counted, for at least this long
 * @param round what a round should take; it is never shorter than one lap
 * @param rounds how many are counted; their median is the JVM's figure
 */
public record Pace(Duration warmUp, Duration round, int rounds) {
    public static final Pace USUAL = new Pace(Duration.ofMillis(1200), Duration.ofMillis(200), 5);
    public static final Pace QUICK = new Pace(Duration.ofMillis(700), Duration.ofMillis(120), 3);
}
