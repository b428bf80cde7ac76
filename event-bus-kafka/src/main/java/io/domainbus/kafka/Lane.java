package io.domainbus.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One aggregate's unsettled events in one partition, oldest first. Guarded by the {@link Backlog}. */
final class Lane implements Comparable<Lane> {
    private static final int LARGEST_PARCEL = 32;

    final Backlog.Share share;
    final String aggregateId;
    final Deque<Entry> entries = new ArrayDeque<>(1);
    /** Holds the first entries while they are on the bus. */
    @Nullable
    Parcel parcel;

    /** The first entry's turn, while the lane is ready. */
    long turn;
    /** Grows with each parcel that settles, so an aggregate that is stuck from the start takes one place on the bus. */
    private int parcelSize = 1;

    Lane(Backlog.Share share, String aggregateId) {
        this.share = share;
        this.aggregateId = aggregateId;
    }

    /** Makes the next parcel, of at most {@code room} events whose turns lie within {@code reach} of the first. */
    Parcel pack(int room, int reach, long now) {
        int most = Math.min(Math.min(parcelSize, room), entries.size());
        List<Received> events = new ArrayList<>(most);
        for (Entry entry : entries) {
            if (events.size() == most || entry.turn() - turn >= reach) {
                break;
            }
            events.add(entry.event());
            share.handedUpTo = Math.max(share.handedUpTo, entry.offset() + 1);
        }
        parcel = new Parcel(this, events, now);
        return parcel;
    }

    void widen() {
        parcelSize = Math.min(LARGEST_PARCEL, parcelSize * 2);
    }

    /** Returns how many entries are not on the bus. */
    int waiting() {
        return entries.size() - (parcel == null ? 0 : parcel.events.size());
    }

    @Override
    public int compareTo(Lane other) {
        return Long.compare(turn, other.turn);
    }

    /**
     * An event that has been read.
     *
     * @param turn rises in the order of reading, across partitions
     */
    record Entry(Received event, long offset, int bytes, long turn) {}
}
