package io.domainbus.vertx;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionStats;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/**
 * The inline side of a subscription: its calls on publishers' threads, and their counts. An event that must become a
 * dead letter is handed to the subscription's lanes, which store and redrive it as they would a queued one.
 */
final class InlineHandler {
    private final Subscriber subscriber;
    private final Invoker invoker;
    private final LongAdder handled = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private volatile boolean closed;

    /** The shared count of each route that a publisher may still hold. */
    @GuardedBy("this")
    private final Map<WeakReference<Route>, ThreadCount> routeCounts = new HashMap<>();

    InlineHandler(Subscriber subscriber, Invoker invoker) {
        this.subscriber = subscriber;
        this.invoker = invoker;
    }

    /** Returns whether the call succeeded, which it leaves to the caller to count. */
    boolean handle(DomainEvent event, Caller caller) {
        if (closed) {
            return false;
        }
        try {
            invoker.invokeInline(event);
            return true;
        } catch (Throwable error) {
            if (error instanceof InterruptedException) {
                Thread.currentThread().interrupt(); // the interrupt was the publisher's
            }
            failed.increment();
            caller.cascade().failed(subscriber.name(), event, error);
            subscriber.engine.observers.tell(observer -> observer.onFailure(subscriber.name(), event, error));
            return false;
        }
    }

    /** Handles the event, unless it must be parked; a failure becomes a dead letter. */
    void handleOrStore(DomainEvent event, Settlement settlement) {
        if (closed || subscriber.holds(event.aggregateId())) {
            subscriber.adopt(event, settlement, null);
            return;
        }
        try {
            invoker.invoke(new Attempt(new Delivery(event, null, null)));
            countHandled();
        } catch (Throwable error) {
            subscriber.adopt(event, settlement, error);
        }
    }

    void countHandled() {
        handled.increment();
    }

    synchronized void joined(Route route) {
        routeCounts.entrySet().removeIf(entry -> {
            boolean retired = entry.getKey().refersTo(null);
            handled.add(retired ? entry.getValue().sum() : 0);
            return retired;
        });
        routeCounts.put(new WeakReference<>(route), route.handledByAllInline);
    }

    /** Adds the inline calls to the counts of the subscription's lanes. */
    synchronized SubscriptionStats addedTo(SubscriptionStats lanes) {
        long successes = handled.sum()
                + routeCounts.values().stream().mapToLong(ThreadCount::sum).sum();
        long failures = failed.sum();
        return new SubscriptionStats(
                lanes.accepted() + successes + failures,
                lanes.handled() + successes,
                lanes.dropped(),
                lanes.deadLettered(),
                failures,
                lanes.pending(),
                lanes.retries());
    }

    void close() {
        closed = true;
    }
}
