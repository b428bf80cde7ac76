package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.core.support.Cell;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Spin;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the inbox that one worker handles without the lock. With one blocking handler at a time, the inbox's order
 * is the order of every aggregate that has no lane, so their events need none.
 *
 * <p>The running event stays at the head of the inbox, where others can see it. If it fails, it is given a lane, and goes
 * the way of any other failure. Guarded by the subscription's lock, except for {@link #handleEvents}.
 */
final class Run {
    private static final int LONGEST = 256;

    /** Beside lanes, a run's events are looked up beforehand, which a failure early in the run wastes. */
    private static final int LONGEST_BESIDE_LANES = 32;

    private final Lanes lanes;
    private final Buffer buffer;
    private final Inbox inbox;
    private final Invoker invoker;
    private final Threads threads;
    private final Runnable offerRoom;
    private final boolean possible;

    /** Tells it to stop after its current event. */
    private volatile boolean stopped;

    private @Nullable Thread thread;
    private long from;
    private long until;
    private long ranBefore;
    private long lanesOpened;

    Run(Setup setup, Lanes lanes, Buffer buffer, Invoker invoker, Threads threads, Runnable offerRoom) {
        this.lanes = lanes;
        this.buffer = buffer;
        this.invoker = invoker;
        this.threads = threads;
        this.offerRoom = offerRoom;
        inbox = buffer.inbox;
        possible = setup.handler().kind() == Handler.Kind.BLOCKING
                && setup.handler().batching() == null
                && setup.options().concurrency() == 1
                && setup.options().attemptTimeout().isEmpty()
                && !buffer.isLossy();
    }

    /** Claims the inbox, if a run is possible. */
    boolean begin() {
        if (!possible || lanes.hasReady() || !inbox.hasItems()) {
            return false;
        }
        from = inbox.head();
        until = lanes.holdsNothing() ? from + LONGEST : firstWithLane();
        if (until == from || Delivery.needsLane(inbox.get(from))) {
            return false;
        }
        if (stopped) {
            stopped = false;
        }
        thread = Thread.currentThread();
        ranBefore = inbox.ran.value;
        lanesOpened = lanes.opened();
        return true;
    }

    private long firstWithLane() {
        long end = Math.min(inbox.tail(), from + LONGEST_BESIDE_LANES);
        for (long position = from; position < end; position++) {
            Object item = inbox.get(position);
            if (Delivery.needsLane(item) || lanes.mayHold(Delivery.eventOf(item).aggregateId())) {
                return position;
            }
        }
        return end;
    }

    /** Handles events until the run is over. Returns the error of one that failed. */
    @Nullable
    Throwable handleEvents(long limit) {
        Handler.Call bare = invoker.bare();
        Thread own = Thread.currentThread();
        long available = inbox.tail() - from;
        long end = Math.min(until, from + Math.min(available, limit));
        @Nullable Object[] slots = inbox.slots();
        Cell ran = inbox.ran;
        long count = ranBefore;
        for (long position = from; position < end && !stopped; position++) {
            Object item = requireNonNull(slots[(int) position & (slots.length - 1)]);
            try {
                if (!(item instanceof Delivery delivery)) {
                    bare.handle((DomainEvent) item);
                } else if (Delivery.needsLane(delivery)) {
                    return null;
                } else {
                    invoker.invoke(delivery.event, delivery.context);
                }
            } catch (Throwable error) {
                return error;
            }
            Thread.interrupted();
            ran.value = ++count;
            threads.tidy(own); // here its reads overlap the wait for that write
            if (buffer.isWanted()) {
                offerRoom.run();
            }
        }
        if (available > 1 && available < LONGEST && end == from + available) {
            Spin.pause(); // keeps off the cache lines that a busy publisher is writing
        }
        return null;
    }

    /** Ends the run, and returns how many events it handled. */
    long end() {
        thread = null;
        return inbox.ran.value - ranBefore;
    }

    /** Stops a run that must not go on, that a lane is waiting for, or that may hold the events of a new lane. */
    void review(boolean mayGoOn) {
        if (thread != null && (!mayGoOn || lanes.hasReady() || lanes.opened() != lanesOpened)) {
            stopped = true;
        }
    }

    void interrupt() {
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** Returns the inbox position of the event that it is in, or -1 if it is in none. */
    long position() {
        long head = inbox.head();
        boolean isIn = thread != null && head < Math.min(until, inbox.tail()) && !Delivery.needsLane(inbox.get(head));
        return isIn ? head : -1;
    }
}
