package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.OutboxTable;
import java.util.concurrent.TimeUnit;

/** Decides when the outbox is emptied into the log, and how many rows at a time. For one thread, except {@link #wake}. */
final class Sequencer {
    private static final int MOST_ROWS = 2_048;
    private static final int FEWEST_ROWS = 16;

    /** Batches grow while they are quicker than this, so that large events never make one that times out. */
    private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(200);

    /**
     * Under load, a pause after a short batch lets the next one fill. It is this long for each row but the first, so a lone event
     * has none, and above 1,000 events a second each batch is larger than the last.
     */
    private static final long PAUSE_PER_ROW = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(30);

    private final OutboxTable outbox;
    private volatile boolean wanted;
    private long pauseEnd;
    private int limit = 256;

    Sequencer(OutboxTable outbox, long notBefore) {
        this.outbox = outbox;
        pauseEnd = notBefore;
    }

    /** Hears that the outbox has rows. Returns whether that is news. */
    boolean wake() {
        boolean news = !wanted;
        if (news) {
            wanted = true;
        }
        return news;
    }

    long nanosUntilDue() {
        return wanted ? pauseEnd - System.nanoTime() : Long.MAX_VALUE;
    }

    OutboxTable.Moved run() {
        long start = System.nanoTime();
        int tried = limit;
        boolean full = true;
        wanted = false;
        limit = Math.max(FEWEST_ROWS, tried / 4); // stays so if this fails
        try {
            OutboxTable.Moved moved = outbox.sequence(tried);
            full = moved.rows() == tried;
            if (System.nanoTime() - start < QUICK) {
                limit = full ? Math.min(MOST_ROWS, tried * 2) : tried;
            }
            pauseEnd = full ? start : start + Math.min(LONGEST_PAUSE, Math.max(0, moved.rows() - 1) * PAUSE_PER_ROW);
            return moved;
        } finally {
            if (full) {
                wanted = true;
            }
        }
    }
}
