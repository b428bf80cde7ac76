package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.dispatch.Delivery.Progress;
import java.util.function.Consumer;

/**
 * Books a delivery's start and its end: its progress, its place in the buffer and the counts change together, and whoever waits
 * for it is told. It ends in one of four ways: handled, dead-lettered, dropped, or given back to its source. Nothing here reads
 * or changes a lane's state. Guarded by the subscription's lock.
 */
final class Accounts {
    final Tally tally;
    final Places places;

    private final Guard guard;
    private final Buffer buffer;
    private final Consumer<Delivery> reportDropped;

    /** The two listeners are called after the lock has been let go. */
    Accounts(Guard guard, Buffer buffer, Consumer<Delivery> reportDropped, Consumer<String> shareFreed) {
        this.guard = guard;
        this.buffer = buffer;
        this.reportDropped = reportDropped;
        tally = new Tally(buffer);
        places = new Places(buffer, aggregateId -> guard.afterwards(() -> shareFreed.accept(aggregateId)));
    }

    /** Books an attempt. Returns false if the delivery's source wants it back instead. */
    boolean attempt(Lane lane, Delivery delivery) {
        if (!start(lane, delivery)) {
            return false;
        }
        tally.retries += delivery.attempts > 0 ? 1 : 0;
        delivery.attempts++;
        return true;
    }

    /** Keeps a delivery from being dropped, and counts a stored one. Returns false if its source wants it back instead. */
    boolean start(Lane lane, Delivery delivery) {
        if (delivery.stored != null && !delivery.stored.start()) {
            return false;
        }
        if (!delivery.counted) {
            delivery.counted = true;
            tally.uncounted--;
            tally.acceptedDirectly++;
        }
        delivery.progress = Progress.STARTED;
        places.started(lane, delivery);
        return true;
    }

    /** Takes it out of its lane. */
    void handled(Lane lane, Delivery delivery) {
        tally.handled++;
        settle(lane, delivery);
    }

    /** Takes it out of its lane. */
    void deadLettered(Lane lane, Delivery delivery) {
        tally.deadLettered++;
        settle(lane, delivery);
    }

    /** Takes it out of its lane. */
    void drop(Lane lane, Delivery delivery) {
        if (buffer.mustSlide()) { // the oldest is near the front, and any other near the end
            lane.queue.removeFirstOccurrence(delivery);
        } else {
            lane.queue.removeLastOccurrence(delivery);
        }
        places.leave(lane, delivery);
        dropped(delivery);
    }

    /** For one that never had a lane. */
    void dropFromInbox(Delivery delivery) {
        buffer.release(1);
        dropped(delivery);
    }

    /** For a stored event that the caller has taken out of its lane. */
    void giveBack(Lane lane, Delivery delivery) {
        end(lane, delivery);
        if (delivery.counted) {
            tally.dropped++;
        } else {
            tally.uncounted--;
        }
        requireNonNull(delivery.stored).givenBack();
    }

    private void settle(Lane lane, Delivery delivery) {
        lane.queue.removeFirstOccurrence(delivery);
        end(lane, delivery);
        if (delivery.isAwaited()) {
            guard.afterwards(delivery::announceSettled);
        }
    }

    private void end(Lane lane, Delivery delivery) {
        delivery.progress = Progress.SETTLED;
        delivery.stopRetryTimer();
        places.leave(lane, delivery);
    }

    private void dropped(Delivery delivery) {
        delivery.progress = Progress.SETTLED;
        tally.dropped++;
        guard.afterwards(() -> reportDropped.accept(delivery));
    }
}
