package io.domainbus.vertx;

import io.domainbus.BufferFullException;
import io.domainbus.BufferPolicy;
import io.domainbus.BufferPolicy.Kind;
import io.domainbus.support.Text;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A subscription as its publishers see it: how much room it has, and who waits for that room. The admission lock guards
 * it, except where a field is volatile.
 *
 * <p>A delivery holds its place until it is settled or, in a dropping or sliding buffer, until it starts. The consumer
 * counts the places that it frees and then reads {@code wanted}; a waiter sets {@code wanted} and then reads the count.
 * So one of them always sees the other.
 */
final class Buffer {
    /** How far handlers and event loops may fill a bounded buffer beyond its capacity. */
    private static final int RESERVE = 100_000;

    final Subscriber subscriber;
    final BufferPolicy policy;
    final Inbox inbox = new Inbox();

    /** Whether the consumer must report the room that it makes. */
    volatile boolean wanted;
    /** Whether the next publisher must wake the consumer. */
    volatile boolean asleep = true;

    /** Whether the {@link Waker} is about to do that. */
    volatile boolean wakeIsDue;
    /** A buffer that must have room before this subscription starts anything new. */
    volatile @Nullable Buffer pausedFor;
    /** Events that a full dropping buffer turned away. */
    volatile long turnedAway;

    final NavigableSet<Publication> line = new TreeSet<>();
    final Set<Buffer> pausing = new HashSet<>();
    int waitingEvents;
    private @Nullable Publication keptFor;

    private final Kind kind;
    private final long capacity;
    /** The inbox position up to which there is known to be room, so that publishers seldom read the consumer's count. */
    private long roomUntil;

    Buffer(Subscriber subscriber, BufferPolicy policy) {
        this.subscriber = subscriber;
        this.policy = policy;
        kind = policy.kind();
        capacity = kind == Kind.UNBOUNDED ? Integer.MAX_VALUE : policy.capacity();
    }

    boolean isBounded() {
        return kind == Kind.BOUNDED;
    }

    boolean isLossy() {
        return kind == Kind.DROPPING || kind == Kind.SLIDING;
    }

    boolean hasRoom(long events) {
        long end = inbox.tail() + events;
        if (end > roomUntil) {
            roomUntil = inbox.freed() + capacity;
        }
        return end <= roomUntil;
    }

    /** Returns how many more places are taken than there are, or the room as a negative number. From any thread. */
    long excess() {
        long tail = inbox.tail(); // read first, so that the answer is never too high
        return tail - inbox.freed() - capacity;
    }

    boolean seemsToHaveRoom(int events) {
        return excess() + Math.min(events, capacity) <= 0;
    }

    boolean isOverfull() {
        return isBounded() && excess() > 0;
    }

    boolean hasReserve(int events) {
        return !isBounded() || seemsToHaveRoom(events) || excess() + events <= RESERVE;
    }

    /** Returns whether it is the call's turn and there is room; for more events than fit, the buffer must be empty. */
    boolean admits(Publication call, int events) {
        if (!isBounded()) {
            return true;
        }
        long kept = keptFor != null && keptFor.turn < call.turn ? keptFor.sizeFor(this) : 0;
        return (line.isEmpty() || line.first().turn >= call.turn)
                && hasRoom(Math.min(events, capacity) + Math.min(kept, capacity));
    }

    void keepRoomFor(Publication call) {
        if (keptFor == null || call.turn < keptFor.turn) {
            keptFor = call;
        }
    }

    boolean stopKeepingRoomFor(Publication call) {
        boolean kept = keptFor == call;
        keptFor = kept ? null : keptFor;
        return kept;
    }

    void updateWanted() {
        wanted = !line.isEmpty() || !pausing.isEmpty();
    }

    /** Returns false if the item is dropped instead. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // written only under the admission lock
    boolean append(Object item) {
        if (kind == Kind.DROPPING && !hasRoom(1)) {
            turnedAway++;
            return false;
        }
        inbox.append(item);
        return true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    void append(Share share) {
        share.appended = kind == Kind.DROPPING ? (int) Math.min(share.size, -excess()) : share.size;
        share.position = inbox.tail();
        inbox.append(share.items, share.appended);
        if (share.appended < share.size) {
            turnedAway += share.size - share.appended;
        }
    }

    /** Follows up an append, after the lock. It is told how many buffers the call went to. */
    void appended(int targets) {
        if (kind == Kind.SLIDING && excess() > 0) {
            subscriber.slide();
        }
        if (asleep) {
            subscriber.engine.waker.wake(this, targets);
        }
    }

    /** Called by the consumer, holding no lock, after it may have freed a place. */
    void offerRoom() {
        if (wanted) {
            subscriber.engine.admission.roomFreed(this);
        }
    }

    String describe() {
        return "subscription '" + Text.line(subscriber.name()) + "', " + policy;
    }

    /** Not under the admission lock. */
    BufferFullException full(String problem) {
        return new BufferFullException(
                subscriber.name(),
                "The buffer of " + describe() + ", " + problem + ". It is " + subscriber.explain() + ".");
    }
}
