package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionOptions;
import org.jspecify.annotations.Nullable;

/**
 * The common case, at no cost for what it does not use: with one blocking handler at a time and no lane, the inbox's
 * order is every aggregate's order, so the worker handles runs of bare events straight from the ring, without the lock.
 *
 * <p>The running event stays at the head of the inbox, where others can see it. The first that fails goes to a lane, and
 * while any lane exists every event does. Guarded by the lanes' lock, except for {@link #run}.
 */
final class Express {
    private static final int LONGEST_RUN = 256;

    private final Lanes lanes;
    private final Invoker invoker;
    private final Buffer buffer;
    private final Inbox inbox;
    private final boolean possible;

    /** Tells a run to stop after its current event. */
    private volatile boolean stopped;

    private @Nullable Thread thread;
    private long from;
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

    boolean isRunning() {
        return thread != null;
    }

    void review() {
        if (thread != null && !stopped && (!lanes.isEmpty() || lanes.backlogs.isLoading())) {
            stopped = true;
        }
    }

    void stop() {
        stopped = true;
    }

    void interrupt() {
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** Claims the inbox for a run, if one is possible. */
    boolean begin() {
        if (!possible || !lanes.isEmpty() || !lanes.hasItems() || inbox.get(lanes.head()) instanceof Delivery) {
            return false;
        }
        if (stopped) {
            stopped = false;
        }
        thread = Thread.currentThread();
        from = lanes.head();
        expressedBefore = inbox.expressed.value;
        return true;
    }

    /** Handles events until the run is over. Returns the error of one that failed. */
    @Nullable
    Throwable run(long limit) {
        Handler.Call call = invoker.call();
        long available = inbox.tail() - from;
        long end = from + Math.min(available, Math.min(limit, LONGEST_RUN));
        @Nullable Object[] slots = inbox.slots();
        Cell expressed = inbox.expressed;
        long count = expressedBefore;
        for (long position = from; position < end && !stopped && buffer.pausedFor == null; position++) {
            Object item = requireNonNull(slots[(int) position & (slots.length - 1)]);
            if (item instanceof Delivery) {
                return null;
            }
            try {
                call.handle((DomainEvent) item);
            } catch (Throwable error) {
                return error;
            }
            expressed.value = ++count;
            Thread.interrupted(); // a handler's own interrupt must not reach the next event
            buffer.offerRoom();
        }
        if (available > 1 && available < LONGEST_RUN) {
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
