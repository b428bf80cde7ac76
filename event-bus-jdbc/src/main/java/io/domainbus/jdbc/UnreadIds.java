package io.domainbus.jdbc;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The ids that a relay has not read: all above the highest that it has, and the gaps below that.
 *
 * <p>A gap is a rollback, a row that an earlier relay deleted, or a transaction that is still open. Reading the gaps in
 * the same snapshot as the new rows keeps commit order, and reading nothing else keeps a page's cost apart from the
 * number of deleted rows. A gap is forgotten once every writer that was open when it was found has ended and a later
 * read has found it still empty.
 */
final class UnreadIds {
    /** Stands for a writer that may have been seen under another name, such as a prepared transaction. */
    static final String UNKNOWN_WRITER = "unknown";

    /** From each gap's lowest id to its highest. */
    private final NavigableMap<Long, Long> gaps = new TreeMap<>();

    private long highestRead;
    private Set<String> awaitedWriters = Set.of();
    private long awaitedUpTo;
    private long finalUpTo;

    long highestRead() {
        return highestRead;
    }

    int gapCount() {
        return gaps.size();
    }

    /** Returns the lowest id of each unread range, in rising order. */
    long[] lows() {
        return withLast(gaps.keySet(), highestRead + 1);
    }

    long[] highs() {
        return withLast(gaps.values(), Long.MAX_VALUE);
    }

    void markRead(long id) {
        if (id > highestRead) {
            addGap(highestRead + 1, id - 1);
            highestRead = id;
            return;
        }
        Map.Entry<Long, Long> gap = gaps.floorEntry(id);
        if (gap != null && id <= gap.getValue()) {
            gaps.remove(gap.getKey());
            addGap(gap.getKey(), id - 1);
            addGap(id + 1, gap.getValue());
        }
    }

    /** Notes which writers are open now. */
    void noteWriters(Set<String> open) {
        if (Collections.disjoint(awaitedWriters, open) && !open.contains(UNKNOWN_WRITER)) {
            finalUpTo = open.isEmpty() ? highestRead : awaitedUpTo;
            awaitedWriters = open;
            awaitedUpTo = highestRead;
        }
    }

    /** Notes that a read, begun after the last {@link #noteWriters}, has left nothing out up to this id. */
    void readCompletelyUpTo(long id) {
        // Both bounds are ids that were read, so no gap straddles them.
        gaps.headMap(Math.min(id, finalUpTo), false).clear();
    }

    private void addGap(long low, long high) {
        if (low <= high) {
            gaps.put(low, high);
        }
    }

    private static long[] withLast(Collection<Long> ids, long last) {
        return Stream.concat(ids.stream(), Stream.of(last))
                .mapToLong(Long::longValue)
                .toArray();
    }
}
