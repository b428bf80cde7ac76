package io.domainbus.core.dispatch;

import io.domainbus.BufferPolicy.Kind;
import io.domainbus.core.dispatch.Buffer.Stuck;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the lanes' deliveries take up a place in the buffer. One does until it is settled or, in a dropping or
 * sliding buffer, until it starts. Guarded by the subscription's lock.
 *
 * <p>An aggregate that is stuck, or so far behind that it has a bufferful, must not fill the buffer. So
 * the deliveries behind its first are set aside, and free their
 * places. Its share is as many events as the capacity. Past that, a bounded buffer holds up its publishers alone, and a
 * dropping one drops its events alone. A sliding buffer needs no shares, since the oldest events make way.
 */
final class Places {
    /** Where a delivery is counted. */
    enum Place {
        NONE,
        BUFFER,
        /** In the buffer, as the first of a failing aggregate. */
        HELD,
        ASIDE
    }

    /** So many are set aside at most; further ones keep their places. */
    private static final int MOST_ASIDE = 100_000;

    private final Buffer buffer;
    private final Kind kind;
    private final int share;
    private final Consumer<String> shareFreed;

    /** A sliding buffer's deliveries that wait in lanes, oldest first. Those in the inbox are all newer. */
    private final Set<Delivery> sliding = new LinkedHashSet<>();

    private int aside;
    private int held;

    Places(Buffer buffer, Consumer<String> shareFreed) {
        this.buffer = buffer;
        this.shareFreed = shareFreed;
        kind = buffer.policy().kind();
        share = buffer.policy().capacity();
    }

    /** Hears of a delivery from the inbox that cannot start at once. Returns false if it is to be dropped. */
    boolean waits(Lane lane, Delivery delivery) {
        if (kind == Kind.SLIDING) {
            sliding.add(delivery);
        } else if (lane.stuck || (lane.queue.size() >= share && share > 1)) { // one place cannot be shared
            stuck(lane);
        }
        return kind != Kind.DROPPING || lane.aside <= share;
    }

    /** Hears of a delivery that came from the inbox to start at once, and has not. */
    void waitsAfterAll(Delivery delivery) {
        if (kind == Kind.SLIDING && delivery.progress == Delivery.Progress.WAITING) {
            sliding.add(delivery);
        }
    }

    @Nullable
    Delivery oldestSliding() {
        return sliding.isEmpty() ? null : sliding.iterator().next();
    }

    /** Sets aside what waits behind the lane's first delivery. */
    void stuck(Lane lane) {
        lane.stuck = true;
        Delivery first = lane.queue.peek();
        if (first != null && first.place == Place.BUFFER && (first.failure != null || lane.hold != null)) {
            first.place = Place.HELD;
            buffer.heldPlaces = ++held;
        }
        if (lane.queue.size() < 2 || kind == Kind.SLIDING || kind == Kind.UNBOUNDED) {
            return;
        }
        int freed = 0;
        for (Iterator<Delivery> newestFirst = lane.queue.descendingIterator(); aside + freed < MOST_ASIDE; freed++) {
            Delivery delivery = newestFirst.next();
            if (delivery.place != Place.BUFFER || !newestFirst.hasNext()) {
                break;
            }
            delivery.place = Place.ASIDE;
        }
        countAside(lane, freed); // first, so that no publisher sees the room without the limit
        buffer.release(freed);
    }

    void started(Lane lane, Delivery delivery) {
        if (buffer.isLossy()) {
            leave(lane, delivery);
        }
    }

    void leave(Lane lane, Delivery delivery) {
        if (!sliding.isEmpty()) { // an object's first hash code is dear
            sliding.remove(delivery);
        }
        if (delivery.place == Place.BUFFER) {
            buffer.release(1);
        } else if (delivery.place == Place.HELD) {
            buffer.heldPlaces = --held;
            buffer.release(1);
        } else if (delivery.place == Place.ASIDE) {
            countAside(lane, -1);
        }
        delivery.place = Place.NONE;
    }

    private void countAside(Lane lane, int change) {
        lane.aside += change;
        aside += change;
        if (kind != Kind.BOUNDED) {
            return;
        }
        boolean freed = false;
        if (lane.aside > 0 && lane.queue.size() >= share) {
            buffer.pastShare.put(lane.aggregateId, lane.hold != null ? Stuck.BEHIND_LETTERS : Stuck.FOR_NOW);
        } else {
            freed = buffer.pastShare.remove(lane.aggregateId) != null;
        }
        buffer.anyPastShare = !buffer.pastShare.isEmpty();
        buffer.crowded = aside >= MOST_ASIDE / 2;
        if (freed) {
            shareFreed.accept(lane.aggregateId);
        }
    }
}
