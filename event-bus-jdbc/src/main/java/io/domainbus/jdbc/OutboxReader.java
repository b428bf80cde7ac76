package io.domainbus.jdbc;

import io.domainbus.jdbc.OutboxTable.Page;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Fills a window from the table, and decides when to look. For the relay's thread alone. */
final class OutboxReader {
    private static final long WRITERS_INTERVAL = TimeUnit.SECONDS.toNanos(1);
    private static final int MANY_GAPS = 256;

    /** Under load, a pause after a short page lets the next one fill. It grows with the page, so a lone event has none. */
    private static final long PAUSE_PER_ROW = TimeUnit.MICROSECONDS.toNanos(250);

    private static final long MAX_PAUSE = TimeUnit.MILLISECONDS.toNanos(20);

    private final OutboxTable table;
    private final Window window;
    private final long pollNanos;
    private UnreadIds unread = new UnreadIds();
    private boolean distrusted;
    private long pauseEnd = System.nanoTime();
    private long nextPoll = pauseEnd;
    private long nextLookAtWriters = pauseEnd;

    OutboxReader(OutboxTable table, Window window, Duration pollInterval) {
        this.table = table;
        this.window = window;
        this.pollNanos = pollInterval.toNanos();
    }

    long nanosUntilRead(long now, boolean woken) {
        return window.hasRoom() ? (woken ? pauseEnd : nextPoll) - now : Long.MAX_VALUE;
    }

    void read() {
        long start = System.nanoTime();
        nextPoll = start; // stays due if this read fails
        if (unread.gapCount() > (start - nextLookAtWriters >= 0 ? 0 : MANY_GAPS)) {
            unread.noteWriters(table.openWriters());
            nextLookAtWriters = start + WRITERS_INTERVAL;
        }
        Page page = table.read(unread);
        for (OutboxRow row : page.rows()) {
            unread.markRead(row.id());
            window.offer(row);
        }
        unread.readCompletelyUpTo(page.completeUpTo());
        long now = System.nanoTime();
        pauseEnd = page.full() ? now : start + Math.min(MAX_PAUSE, page.rows().size() * PAUSE_PER_ROW);
        nextPoll = page.full() ? now : now + pollNanos;
    }

    void catchUp(Lane lane) {
        Page page = table.readAggregate(lane.aggregateId(), lane.behindFrom(), unread.highestRead());
        page.rows().forEach(row -> unread.markRead(row.id()));
        window.catchUp(lane, page);
    }

    /** After a failure this may be another server, promoted from a replica, that hands out lower ids again. */
    void distrust() {
        distrusted = true;
    }

    /** Call only when every row that was read has been deleted. */
    void startOverIfDistrusted() {
        if (distrusted) {
            distrusted = false;
            unread = new UnreadIds();
            nextPoll = System.nanoTime();
        }
    }
}
