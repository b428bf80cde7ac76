package io.domainbus.core.publish;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionStats;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Invoker;
import io.domainbus.core.dispatch.Setup;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/**
 * A subscription as routes lead to it. For an inline one it also makes the calls, on publishers' threads, and counts them.
 * An inline event that must become a dead letter is handed to the dispatcher, which stores and redrives it as any other.
 */
public final class Target {
    final Dispatcher dispatcher;

    private final Setup setup;
    private final Invoker invoker;
    private final LongAdder handled = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private volatile boolean detached;

    /** The shared count of each route that a publisher may still hold. */
    @GuardedBy("this")
    private final Map<WeakReference<Object>, ThreadCount> routeCounts = new HashMap<>();

    public Target(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        setup = dispatcher.setup();
        invoker = dispatcher.invoker();
    }

    /** Returns the dispatcher's counts, and those of the inline calls. */
    public synchronized SubscriptionStats stats() {
        SubscriptionStats queued = dispatcher.stats();
        long successes = handled.sum()
                + routeCounts.values().stream().mapToLong(ThreadCount::sum).sum();
        long failures = failed.sum();
        return new SubscriptionStats(
                queued.accepted() + successes + failures,
                queued.handled() + successes,
                queued.dropped(),
                queued.deadLettered(),
                failures,
                queued.pending(),
                queued.retries());
    }

    boolean isInline() {
        return setup.options().isInline();
    }

    boolean accepts(Class<?> eventType) {
        return setup.handler().accepts().test(eventType);
    }

    /** Makes an inline call. Returns whether it succeeded, which it leaves to the caller to count. */
    boolean handle(DomainEvent event, Caller caller) {
        if (detached) {
            return false;
        }
        try {
            invoker.bare().handle(event);
            return true;
        } catch (Throwable error) {
            if (error instanceof InterruptedException) {
                Thread.currentThread().interrupt(); // the interrupt was the publisher's
            }
            failed.increment();
            caller.cascade().failed(setup.name(), event, error);
            setup.observers().tell(observer -> observer.onFailure(setup.name(), event, error));
            return false;
        }
    }

    /** Makes an inline call, unless the event must be parked. A failure becomes a dead letter. */
    void handleOrStore(DomainEvent event, EventContext context, Settlement settlement) {
        if (detached || dispatcher.holds(event.aggregateId())) {
            dispatcher.adopt(event, context, settlement, null);
            return;
        }
        try {
            invoker.invoke(event, EventContext.NONE); // the thread is the publisher's, and has its context
            countHandled();
        } catch (Throwable error) {
            dispatcher.adopt(event, context, settlement, error);
        }
    }

    void countHandled() {
        handled.increment();
    }

    /** Adds a route's count to its own, and takes over the counts of routes that nobody holds any more. */
    synchronized void joined(Object route, ThreadCount count) {
        routeCounts.entrySet().removeIf(entry -> {
            boolean retired = entry.getKey().refersTo(null);
            handled.add(retired ? entry.getValue().sum() : 0);
            return retired;
        });
        routeCounts.put(new WeakReference<>(route), count);
    }

    void detach() {
        detached = true;
    }

    boolean isDetached() {
        return detached;
    }
}
