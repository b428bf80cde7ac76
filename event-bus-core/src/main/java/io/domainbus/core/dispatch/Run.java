package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.core.support.Cell;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Mdc;
import io.domainbus.core.support.Spin;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the inbox that one worker handles without the lock. With one call at a time, the inbox's order is the order of
 * every aggregate that has no lane, so their events need none.
 *
 * <p>The running event stays at the head of the inbox, where others can see it, also while its stage is awaited. If it fails, it
 * is given a lane, and goes the way of any other failure. Guarded by the subscription's lock, except for what the worker calls
 * between {@link #begin} and {@link #end}.
 */
final class Run {
    private static final int LONGEST = 256;

    /** Beside lanes, a run's events are looked up beforehand, which a failure early in the run wastes. */
    private static final int LONGEST_BESIDE_LANES = 32;

    private final Setup setup;
    private final Lanes lanes;
    private final Buffer buffer;
    private final Inbox inbox;
    private final Invoker invoker;
    private final Threads threads;
    private final Runnable offerRoom;
    private final Mdc mdc = new Mdc();
    private final boolean possible;
    private final boolean canTimeOut;

    /** Whether others need to see each attempt: to time it out, or to recognise its continuations. */
    private final boolean isWatched;

    private final AtomicReference<@Nullable Attempt> watched = new AtomicReference<>();

    /** Tells it to stop after its current event. */
    private volatile boolean stopped;

    private boolean active;
    private @Nullable Thread thread;
    private long from;
    private long until;
    private long ranBefore;
    private long lanesOpened;

    Run(Setup setup, Lanes lanes, Buffer buffer, Invoker invoker, Threads threads, Runnable offerRoom) {
        this.setup = setup;
        this.lanes = lanes;
        this.buffer = buffer;
        this.invoker = invoker;
        this.threads = threads;
        this.offerRoom = offerRoom;
        inbox = buffer.inbox;
        possible = setup.handler().kind() != Handler.Kind.MIXED
                && setup.handler().batching() == null
                && setup.options().concurrency() == 1
                && !buffer.isLossy();
        canTimeOut = setup.options().attemptTimeout().isPresent();
        isWatched = canTimeOut || setup.runsOnLoop();
    }

    /** Claims the inbox, if a run is possible. */
    boolean begin() {
        if (!possible || lanes.hasReady() || !inbox.hasItems()) {
            return false;
        }
        from = inbox.head();
        until = lanes.holdsNothing() ? from + LONGEST : firstWithLane();
        if (until == from || inbox.get(from) instanceof Delivery) {
            return false;
        }
        if (stopped) {
            stopped = false;
        }
        active = true;
        thread = setup.runsOnLoop() ? null : Thread.currentThread();
        ranBefore = inbox.ran.value;
        lanesOpened = lanes.opened();
        return true;
    }

    private long firstWithLane() {
        long end = Math.min(inbox.tail(), from + LONGEST_BESIDE_LANES);
        for (long position = from; position < end; position++) {
            if (!(inbox.get(position) instanceof DomainEvent event) || lanes.mayHold(event.aggregateId())) {
                return position;
            }
        }
        return end;
    }

    /** Handles events until the run is over, or one's attempt has not ended on return. Returns the error of one that failed. */
    @Nullable
    Throwable handleEvents(long limit) {
        Handler.Call bare = isWatched ? null : invoker.bare();
        Thread own = Thread.currentThread();
        long available = inbox.tail() - from;
        long end = Math.min(until, from + Math.min(available, limit));
        @Nullable Object[] slots = inbox.slots();
        @Nullable EventContext @Nullable [] contexts = inbox.contexts();
        Cell ran = inbox.ran;
        long count = ranBefore;
        for (long position = from; position < end && !stopped; position++) {
            Object item = requireNonNull(slots[(int) position & (slots.length - 1)]);
            if (item instanceof Delivery) {
                return null;
            }
            EventContext context = Inbox.contextAt(contexts, position);
            try {
                if (contexts != null) {
                    mdc.set(context.mdc());
                }
                if (bare != null && context.hasOnlyMdc()) {
                    bare.handle((DomainEvent) item);
                } else if (!attempt((DomainEvent) item, context, own)) {
                    return null;
                }
            } catch (Throwable error) {
                return error;
            }
            if (thread != null) {
                Thread.interrupted();
            }
            ran.value = ++count;
            threads.tidy(own, contexts == null); // here its reads overlap the wait for that write
            if (buffer.isWanted()) {
                threads.tidy(own); // observers may hear of other publishers' events
                offerRoom.run();
            }
        }
        if (available > 1 && available < LONGEST && end == from + available && thread != null) {
            Spin.pause(); // keeps off the cache lines that a busy publisher is writing
        }
        return null;
    }

    /** Returns whether the attempt has succeeded by now. One that is pending stays {@link #watched}. */
    private boolean attempt(DomainEvent event, EventContext context, Thread own) throws Exception {
        Attempt attempt = new Attempt(event, context);
        if (isWatched) {
            attempt.thread = own;
            attempt.startedAt = canTimeOut ? setup.scheduler().nanoTime() : 0;
            watched.set(attempt);
            if (stopped) { // a close sets that and then looks here, so one of the two sees the other
                watched.set(null);
                return false;
            }
        }
        CompletionStage<?> stage = invoker.invokeWithMdcInPlace(attempt);
        if (stage != null && !attempt.hasSucceeded(stage)) {
            return false;
        }
        if (canTimeOut) {
            attempt.secure();
        }
        watched.setRelease(null);
        return true;
    }

    /** Returns the attempt that it is in, if others need to see it. From any thread. */
    @Nullable
    Attempt watched() {
        return watched.getAcquire();
    }

    /** Counts the event whose attempt has succeeded after it returned. */
    void succeededLate() {
        long count = inbox.ran.value; // nobody else writes it meanwhile
        inbox.ran.value = count + 1;
    }

    /** Ends the run, and returns how many events it handled. */
    long end() {
        active = false;
        thread = null;
        watched.setRelease(null);
        return inbox.ran.value - ranBefore;
    }

    /** Stops a run that must not go on, that a lane is waiting for, or that may hold the events of a new lane. */
    void review(boolean mayGoOn) {
        if (active && (!mayGoOn || lanes.hasReady() || lanes.opened() != lanesOpened)) {
            stopped = true;
        }
    }

    /** Hears that its worker has failed, and will never end it. */
    void disownThread() {
        thread = null;
        Attempt last = watched();
        if (last != null) {
            last.thread = null;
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
        boolean isIn = active && head < Math.min(until, inbox.tail()) && !(inbox.get(head) instanceof Delivery);
        return isIn ? head : -1;
    }
}
