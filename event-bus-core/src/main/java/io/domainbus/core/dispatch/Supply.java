package io.domainbus.core.dispatch;

import io.domainbus.core.support.EventContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that have no lane yet: those that were published to the inbox, and the stored ones that a source has fed. The two
 * take turns. Guarded by the subscription's lock.
 */
final class Supply {
    /** In a dropping or sliding buffer, started deliveries hold no place. So many of them may pile up in an outage. */
    private static final int MOST_WITHOUT_A_PLACE = 100_000;

    private final Buffer buffer;
    private final Tally tally;

    /** In their source's order. They need no place in the buffer. */
    private final Deque<Delivery> stored = new ArrayDeque<>(0);

    private boolean inboxsTurn;

    Supply(Buffer buffer, Tally tally) {
        this.buffer = buffer;
        this.tally = tally;
    }

    void feed(List<Delivery> more) {
        more.forEach(delivery -> delivery.counted = false);
        tally.uncounted += more.size();
        stored.addAll(more);
    }

    /** Forgets the stored events that their source has taken back. */
    void purge() {
        int before = stored.size();
        stored.removeIf(Delivery::isTakenBack);
        tally.uncounted -= before - stored.size();
    }

    boolean hasStored() {
        return !stored.isEmpty();
    }

    /** Returns whether the inbox has an item that may be taken now. */
    boolean hasPublished() {
        return buffer.inbox.hasItems() && !(buffer.isLossy() && tally.pendingWithoutAPlace() >= MOST_WITHOUT_A_PLACE);
    }

    /** Takes one of either kind, of which there must be one. Returns null for an item that was withdrawn in the inbox. */
    @Nullable
    Delivery take() {
        inboxsTurn = stored.isEmpty() || (!inboxsTurn && buffer.inbox.hasItems());
        return inboxsTurn ? takePublished() : stored.remove();
    }

    /** As {@link #take}, from the inbox alone. */
    @Nullable
    Delivery takePublished() {
        EventContext context = Inbox.contextAt(buffer.inbox.contexts(), buffer.inbox.head());
        Object item = buffer.inbox.pull();
        if (!Delivery.isPending(item)) {
            return null;
        }
        Delivery delivery = Delivery.of(item, context);
        delivery.place = Places.Place.BUFFER;
        return delivery;
    }

    Stream<Delivery> firstStored() {
        return Stream.ofNullable(stored.peek());
    }

    /** Forgets the stored events, which their source still has, and returns what is pending in the inbox. */
    Stream<Delivery> close() {
        stored.clear();
        Inbox inbox = buffer.inbox;
        return LongStream.range(tally.freeze(), inbox.tail())
                .mapToObj(at -> Delivery.of(inbox.get(at), Inbox.contextAt(inbox.contexts(), at)))
                .filter(Delivery::isPending);
    }
}
