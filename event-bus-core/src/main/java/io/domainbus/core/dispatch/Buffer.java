package io.domainbus.core.dispatch;

import io.domainbus.BufferPolicy;
import io.domainbus.BufferPolicy.Kind;
import io.domainbus.core.support.Cell;
import io.domainbus.core.support.EventContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a subscription and its publishers meet: the inbox, and how much room is left. The public methods are the
 * publishers', who change it under the admission lock. The others are the consumer's.
 *
 * <p>The two sides share no lock. The consumer frees a place and then reads {@code wanted}, while a waiter raises
 * {@code wanted} and then reads the room. The consumer sets {@code asleep} and then reads the inbox, while a publisher
 * appends and then reads {@code asleep}. So in each pair one always sees the other.
 */
public final class Buffer {
    /** How far handlers and event loops may fill a bounded buffer beyond its capacity. */
    public static final int RESERVE = 100_000;

    /** What the consumer tells the publishers, holding no lock. */
    public interface Listener {
        /** There may be room in a buffer that is wanted. */
        void roomFreed(Dispatcher target);

        /** The aggregate is within its share again. */
        void shareFreed(String aggregateId);

        /** The buffer should {@link #shrink}. */
        void oversized(Buffer buffer);
    }

    /** Why an aggregate that has used its share is not moving. */
    public enum Stuck {
        /** It is being retried, runs long, or is catching up. */
        FOR_NOW,
        /** It waits behind dead letters, and so at least until a redrive. */
        BEHIND_LETTERS
    }

    final Inbox inbox = new Inbox();

    /** The aggregates that have used their share; see {@link Places}. */
    final Map<String, Stuck> pastShare = new ConcurrentHashMap<>();

    /** Whether there is any, for publishers to read at each event. */
    volatile boolean anyPastShare;

    /** Whether stuck aggregates have so many events beside the buffer that they may not use the reserve. */
    volatile boolean crowded;

    /** Places that failing aggregates hold, which may not come free for hours. */
    volatile int heldPlaces;

    volatile boolean asleep = true;

    /** Events that a full dropping buffer turned away. */
    volatile long turnedAway;

    private final BufferPolicy policy;
    private final Kind kind;
    private final long capacity;

    /** Places freed other than by a run. */
    private final Cell released = new Cell();

    /** How many reasons publishers have to hear of room. */
    private volatile int wanted;

    /** The inbox position up to which there is known to be room, so that publishers seldom read the consumer's count. */
    private long roomUntil;

    Buffer(BufferPolicy policy) {
        this.policy = policy;
        kind = policy.kind();
        capacity = kind == Kind.UNBOUNDED ? Integer.MAX_VALUE : policy.capacity();
    }

    public BufferPolicy policy() {
        return policy;
    }

    public boolean isBounded() {
        return kind == Kind.BOUNDED;
    }

    /** Returns whether it takes this many events now.  */
    public boolean takes(long events) {
        return !isBounded() || hasRoom(events);
    }

    private boolean hasRoom(long events) {
        long end = inbox.tail() + events;
        if (end > roomUntil) {
            roomUntil = freed() + capacity;
        }
        return end <= roomUntil;
    }

    /** Returns the places that a call with this many events must wait for: at most all that can be expected. */
    public long placesFor(int events) {
        return events == 1 ? 1 : Math.min(events, Math.max(1, capacity - heldPlaces));
    }

    /** From any thread. */
    public boolean seemsToTake(int events) {
        return !isBounded() || excess() + placesFor(events) <= 0;
    }

    public boolean isOverfull() {
        return isBounded() && excess() > 0;
    }

    public boolean takesIntoReserve(int events, int reserve) {
        return seemsToTake(events) || excess() + events <= reserve;
    }

    public boolean anyPastShare() {
        return anyPastShare;
    }

    /** Returns null if the aggregate is within its share. */
    public @Nullable Stuck pastShare(String aggregateId) {
        return pastShare.get(aggregateId);
    }

    public boolean isCrowded() {
        return crowded;
    }

    /** Returns false if the item is dropped instead. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // written only under the admission lock
    public boolean append(Object item, EventContext context) {
        if (kind == Kind.DROPPING && !hasRoom(1)) {
            turnedAway++;
            return false;
        }
        inbox.append(item, context);
        return true;
    }

    /** Appends the first items of the array, with or without room. Returns how many were not dropped instead. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public int append(Object[] items, int count, EventContext context) {
        int taken = kind == Kind.DROPPING ? (int) Math.min(count, -excess()) : count;
        inbox.append(items, taken, context);
        if (taken < count) {
            turnedAway += count - taken;
        }
        return taken;
    }

    /** Returns the position that the next item will have. */
    public long tail() {
        return inbox.tail();
    }

    /** Returns whether the publisher that has just appended must wake the consumer. */
    public boolean isAsleep() {
        return asleep;
    }

    /** Returns whether it is a sliding buffer that holds too much. */
    public boolean mustSlide() {
        return kind == Kind.SLIDING && excess() > 0;
    }

    /** Adds to or takes from the reasons for which the listener must hear of room. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void want(int change) {
        wanted += change;
    }

    public boolean isWanted() {
        return wanted > 0;
    }

    /** Gives back the memory of a burst. */
    public void shrink() {
        inbox.shrink();
    }

    public boolean isLossy() {
        return kind == Kind.DROPPING || kind == Kind.SLIDING;
    }

    long freed() {
        return inbox.ran.value + released.value;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // written only under the guard
    void release(int places) {
        released.value += places;
    }

    /** Returns how many more places are taken than there are, or the room as a negative number. */
    private long excess() {
        long tail = inbox.tail(); // read first, so that the answer is never too high
        return tail - freed() - capacity;
    }
}
