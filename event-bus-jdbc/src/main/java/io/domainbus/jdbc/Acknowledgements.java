package io.domainbus.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The ids of settled rows, deleted in batches. For the relay's thread alone, except {@link #total()}. */
final class Acknowledgements {
    static final long MAX_DELAY = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int BATCH = 1_000;

    private final OutboxTable table;
    private final String owner;
    private final List<Long> ids = new ArrayList<>();
    private final AtomicLong total = new AtomicLong();
    private long dueAt;

    Acknowledgements(OutboxTable table, String owner) {
        this.table = table;
        this.owner = owner;
    }

    void add(List<OutboxRow> rows, long now) {
        if (ids.isEmpty()) {
            dueAt = now + MAX_DELAY;
        }
        rows.forEach(row -> ids.add(row.id()));
    }

    boolean isEmpty() {
        return ids.isEmpty();
    }

    long nanosUntilDue(long now) {
        return ids.isEmpty() ? Long.MAX_VALUE : ids.size() >= BATCH ? 0 : dueAt - now;
    }

    /** Returns false if some rows did not go: another relay has, or has had, the lease. A failure keeps the ids. */
    boolean flush() {
        if (ids.isEmpty()) {
            return true;
        }
        int deleted = table.delete(ids.stream().mapToLong(Long::longValue).toArray(), owner);
        boolean all = deleted == ids.size();
        ids.clear();
        total.addAndGet(deleted);
        return all;
    }

    long total() {
        return total.get();
    }
}
