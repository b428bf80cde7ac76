package io.domainbus.support;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lets a number of log lines through in each period, so that a storm of failures cannot flood the log. */
public final class LogThrottle {
    private final int lines;
    private final long periodNanos;
    private long periodStart;
    private int used;
    private long skipped;

    public LogThrottle(int lines, Duration period) {
        this.lines = lines;
        this.periodNanos = period.toNanos();
    }

    /** Returns null if the line is to be skipped. Otherwise returns what to add to it about other lines, often nothing. */
    public synchronized @Nullable String admit(long nanoTime) {
        if (used == 0 || nanoTime - periodStart >= periodNanos) {
            periodStart = nanoTime;
            used = 0;
        }
        if (used == lines) {
            skipped++;
            return null;
        }
        String remark = skipped > 0 ? " (" + skipped + " lines were skipped before this one)" : "";
        skipped = 0;
        return ++used == lines ? remark + " (further lines are skipped for a while)" : remark;
    }
}
