package io.domainbus.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.domainbus.kafka.Lane.Entry;
import io.domainbus.spi.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;

/**
 * The events that a feed has read and the bus has not settled. The poller adds them, the courier takes them in parcels,
 * and the bus's event loop reports on those. Its monitor guards everything, and no outside code runs under it.
 *
 * <p>Invariant: a lane is not empty, and either is in {@code ready} or has one parcel on the bus. With only one, a refused
 * parcel cannot be overtaken, and a stuck aggregate cannot fill a subscription's buffer. An entry leaves the front of its
 * lane only when it is settled, so the lanes' first entries say which offset may be committed.
 */
final class Backlog {
    /** How long a parcel is on the bus before its aggregate counts as stuck. */
    static final Duration STUCK = Duration.ofSeconds(2);

    private final int maxInFlight;
    private final LongSupplier nanoTime;
    private final Set<Share> shares = new HashSet<>();
    private final Queue<Lane> ready = new PriorityQueue<>();
    private int inFlight;
    private int refusals;
    private long restUntil;
    private boolean closed;

    private long pending;
    private long settled;
    private long undecodable;
    private long skipped;

    Backlog(int maxInFlight, LongSupplier nanoTime) {
        this.maxInFlight = maxInFlight;
        this.nanoTime = nanoTime;
        restUntil = nanoTime.getAsLong();
    }

    synchronized Share open(int partition) {
        Share share = new Share(partition);
        shares.add(share);
        return share;
    }

    synchronized void add(Share share, List<Entry> entries, int skippedRecords) {
        for (Entry entry : entries) {
            Lane lane = share.lanes.computeIfAbsent(entry.event().aggregateId(), id -> new Lane(share, id));
            lane.entries.add(entry);
            share.bytes += entry.bytes();
            if (lane.entries.size() == 1) {
                makeReady(lane);
            }
        }
        pending += entries.size();
        skipped += skippedRecords;
        notifyAll();
    }

    /** Waits until there are parcels to take. Returns false once closed. */
    synchronized boolean awaitParcels() throws InterruptedException {
        while (!closed && (!hasParcel() || rest() > 0)) {
            NANOSECONDS.timedWait(this, hasParcel() ? rest() : Long.MAX_VALUE);
        }
        return !closed;
    }

    /** Returns the oldest events that may go to the bus now, each parcel to be reported as settled or refused. */
    synchronized List<Parcel> takeParcels() {
        List<Parcel> parcels = new ArrayList<>();
        long now = nanoTime.getAsLong();
        while (hasParcel()) {
            Parcel parcel = ready.remove().pack(maxInFlight - inFlight, maxInFlight, now);
            inFlight += parcel.events.size();
            parcels.add(parcel);
        }
        return parcels;
    }

    synchronized void settled(Parcel parcel) {
        Lane lane = parcel.lane;
        if (!takeBack(parcel)) {
            return;
        }
        for (int i = 0; i < parcel.events.size(); i++) {
            forget(lane, lane.entries.remove());
        }
        settled += parcel.events.size();
        undecodable += parcel.undecodable;
        refusals = 0;
        if (lane.entries.isEmpty()) {
            lane.share.lanes.remove(lane.aggregateId);
        } else {
            lane.widen();
            makeReady(lane);
        }
        if (!ready.isEmpty() || lane.share.lanes.isEmpty()) {
            notifyAll();
        }
    }

    /** Keeps the events for another try, after a rest. Returns whether this refusal began the rest. */
    synchronized boolean refused(Parcel parcel) {
        if (!takeBack(parcel)) {
            return false;
        }
        makeReady(parcel.lane);
        notifyAll();
        boolean first = rest() <= 0;
        if (first) {
            restUntil = nanoTime.getAsLong() + Backoff.after(++refusals).toNanos();
        }
        return first;
    }

    /** Returns the share's lowest unsettled offset, or {@link Long#MAX_VALUE}. */
    synchronized long oldest(Share share) {
        return share.lanes.values().stream()
                .mapToLong(lane -> lane.entries.element().offset())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    synchronized boolean holds(Share share, String aggregateId) {
        return share.lanes.containsKey(aggregateId);
    }

    /**
     * Returns whether the share is over its limit, and so must not be read. If that would leave the bus short of work, it
     * first forgets the newer half of what waits behind each stuck aggregate, and reports from which offset.
     */
    synchronized boolean checkFull(Share share, long limit, ObjLongConsumer<String> forgotten) {
        if (share.bytes >= limit && ready.isEmpty() && inFlight < maxInFlight) {
            long now = nanoTime.getAsLong();
            for (Lane lane : share.lanes.values()) {
                if (lane.parcel != null && now - lane.parcel.packedAt >= STUCK.toNanos()) {
                    for (int kept = lane.waiting() / 2; lane.waiting() > kept; ) {
                        forgotten.accept(lane.aggregateId, forgetLast(lane).offset());
                    }
                }
            }
        }
        share.paused = share.bytes >= limit;
        return share.paused;
    }

    /**
     * Forgets what lies beyond the last event given to the bus, and returns the offset from which it did. Once the rest
     * has settled, the share's next owner has nothing to repeat.
     */
    synchronized long cutOff(Share share) {
        long from = Long.MAX_VALUE;
        for (Lane lane : share.lanes.values()) {
            while (lane.waiting() > 0 && lane.entries.getLast().offset() >= share.handedUpTo) {
                from = Math.min(from, forgetLast(lane).offset());
            }
        }
        share.lanes.values().removeIf(lane -> lane.entries.isEmpty());
        ready.removeIf(lane -> lane.entries.isEmpty());
        return from;
    }

    synchronized void awaitSettled(Collection<Share> which, Duration limit) throws InterruptedException {
        long end = nanoTime.getAsLong() + limit.toNanos();
        while (nanoTime.getAsLong() - end < 0 && !which.stream().allMatch(share -> share.lanes.isEmpty())) {
            NANOSECONDS.timedWait(this, end - nanoTime.getAsLong());
        }
    }

    /** Gives a share up, and withdraws its parcels. What is left in its lanes stays unsettled for good. */
    void withdraw(Share share) {
        List<Parcel> parcels = new ArrayList<>();
        synchronized (this) {
            shares.remove(share);
            ready.removeIf(lane -> lane.share == share);
            for (Lane lane : share.lanes.values()) {
                pending -= lane.entries.size();
                if (lane.parcel != null) {
                    parcels.add(lane.parcel);
                    takeBack(lane.parcel);
                }
            }
            notifyAll();
        }
        parcels.forEach(Parcel::withdraw);
    }

    synchronized KafkaFeed.Stats stats() {
        return new KafkaFeed.Stats(
                shares.stream().map(share -> share.partition).collect(toUnmodifiableSet()),
                shares.stream()
                        .filter(share -> share.paused)
                        .map(share -> share.partition)
                        .collect(toUnmodifiableSet()),
                pending,
                settled,
                undecodable,
                skipped);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private boolean hasParcel() {
        return !ready.isEmpty() && inFlight < maxInFlight;
    }

    private long rest() {
        return restUntil - nanoTime.getAsLong();
    }

    private void makeReady(Lane lane) {
        lane.turn = lane.entries.element().turn();
        ready.add(lane);
    }

    /** Returns false if the parcel had been withdrawn. */
    private boolean takeBack(Parcel parcel) {
        if (parcel.lane.parcel != parcel) {
            return false;
        }
        parcel.lane.parcel = null;
        inFlight -= parcel.events.size();
        return true;
    }

    private Entry forgetLast(Lane lane) {
        return forget(lane, lane.entries.removeLast());
    }

    private Entry forget(Lane lane, Entry removed) {
        lane.share.bytes -= removed.bytes();
        pending--;
        return removed;
    }

    /** One partition's part of the backlog, from one assignment until it is given up. */
    static final class Share {
        private final int partition;
        private final Map<String, Lane> lanes = new HashMap<>();
        private long bytes;
        private boolean paused;
        /** One past the highest offset that has been in a parcel. */
        long handedUpTo;

        private Share(int partition) {
            this.partition = partition;
        }
    }
}
