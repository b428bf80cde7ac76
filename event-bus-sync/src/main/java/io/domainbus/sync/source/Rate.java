package io.domainbus.sync.source;

/** A count, and its rate with the last ten seconds weighing most. Not thread-safe. */
final class Rate {
    private static final double HORIZON_SECONDS = 10;

    private final long began;
    private long updated;
    private long count;
    private double recent;

    Rate(long now) {
        began = now;
        updated = now;
    }

    void add(int amount, long now) {
        count += amount;
        recent = recent * fade(now - updated) + amount;
        updated = now;
    }

    long count() {
        return count;
    }

    double perSecond(long now) {
        double seconds = HORIZON_SECONDS * (1 - fade(now - began));
        return seconds == 0 ? 0 : recent * fade(now - updated) / seconds;
    }

    private static double fade(long nanos) {
        return Math.exp((double) -nanos / 1e9 / HORIZON_SECONDS);
    }
}
