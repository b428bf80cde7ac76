package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionOptions;
import org.jspecify.annotations.Nullable;

/**
 * The common case, at no cost for what it does not use: with one blocking handler at a time, the inbox's order is the
 * order of every aggregate that has no lane, so the worker handles runs of their events straight from the ring, without
 * the lock.
 *
 * <p>The running event stays at the head of the inbox, where others can see it. One that fails goes to a lane, and so do
 * its aggregate's later events while that lane exists. Guarded by the lanes' lock, except for {@link #run}.
 */
final class Express {
    private static final int LONGEST_RUN = 256;

    /** Beside lanes, a run's events are looked up beforehand, which a failure early in the run wastes. */
    private static final int LONGEST_RUN_BESIDE_LANES = 32;

    private final Lanes lanes;
    private final Invoker invoker;
    private final Buffer buffer;
    private final Inbox inbox;
    private final boolean possible;

    /** Tells a run to stop after its current event. */
    private volatile boolean stopped;

    private @Nullable Thread thread;
    private long from;
    private long until;
    private long expressedBefore;

    Express(Lanes lanes, Invoker invoker, Handler.Kind kind) {
        this.lanes = lanes;
        this.invoker = invoker;
        buffer = lanes.subscriber.buffer;
        inbox = buffer.inbox;
        SubscriptionOptions options = lanes.subscriber.options;
        possible = kind == Handler.Kind.BLOCKING
                && options.concurrency() == 1
                && !buffer.isLossy()
                && options.attemptTimeout().isEmpty()
                && options.processedEvents().isEmpty();
    }

    /** Returns whether a run is at the item in this position, and not just ending before it. */
    boolean isIn(long position) {
        return thread != null
                && position < Math.min(until, inbox.tail())
                && !Delivery.canBeWithdrawn(inbox.get(position));
    }

    void review() {
        if (lanes.hasReady() || lanes.backlogs.isLoading()) {
            stop();
        }
    }

    void stop() {
        if (thread != null) {
            stopped = true;
        }
    }

    void interrupt() {
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** Claims the inbox for a run, if one is possible. */
    boolean begin() {
        if (!possible || lanes.hasReady() || !lanes.hasItems()) {
            return false;
        }
        from = lanes.head();
        until = lanes.isEmpty() ? from + LONGEST_RUN : firstWithLane();
        if (until == from || Delivery.canBeWithdrawn(inbox.get(from))) {
            return false;
        }
        if (stopped) {
            stopped = false;
        }
        thread = Thread.currentThread();
        expressedBefore = inbox.expressed.value;
        return true;
    }

    private long firstWithLane() {
        long end = Math.min(inbox.tail(), from + LONGEST_RUN_BESIDE_LANES);
        for (long position = from; position < end; position++) {
            Object item = inbox.get(position);
            if (Delivery.canBeWithdrawn(item)
                    || lanes.find(Delivery.eventOf(item).aggregateId()) != null) {
                return position;
            }
        }
        return end;
    }

    /** Handles events until the run is over. Returns the error of one that failed. */
    @Nullable
    Throwable run(long limit) {
        Handler.Call call = invoker.call();
        long available = inbox.tail() - from;
        long end = Math.min(until, from + Math.min(available, limit));
        @Nullable Object[] slots = inbox.slots();
        Cell expressed = inbox.expressed;
        long count = expressedBefore;
        for (long position = from; position < end && !stopped && buffer.pausedFor == null; position++) {
            Object item = requireNonNull(slots[(int) position & (slots.length - 1)]);
            try {
                if (!(item instanceof Delivery delivery)) {
                    call.handle((DomainEvent) item);
                } else if (Delivery.canBeWithdrawn(delivery)) {
                    return null;
                } else {
                    invoker.callInContext(delivery, call);
                }
            } catch (Throwable error) {
                return error;
            }
            Thread.interrupted(); // a handler's own interrupt must not reach the next event
            expressed.value = ++count;
            buffer.offerRoom();
        }
        if (available > 1 && available < LONGEST_RUN && end == from + available) {
            Spin.pause(); // keeps off the cache lines that a busy publisher is writing
        }
        return null;
    }

    /** Ends the run, and returns how many events it handled. */
    long end(@Nullable Throwable error) {
        thread = null;
        if (lanes.isClosed()) {
            return 0;
        }
        inbox.clearUpTo(lanes.head());
        if (error != null) {
            Delivery delivery = requireNonNull(lanes.pull());
            delivery.attempts = 1;
            lanes.retrying.failed(lanes.enqueue(delivery), delivery, error);
        }
        return inbox.expressed.value - expressedBefore;
    }
}
