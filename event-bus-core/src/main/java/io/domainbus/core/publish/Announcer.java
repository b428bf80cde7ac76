package io.domainbus.core.publish;

import io.domainbus.BusScheduler.Workers;
import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.Observers;
import io.domainbus.spi.EventNames;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Tells the observers, the consumers and the caller what {@link Admission} has decided. Never under its lock. */
final class Announcer {
    /**
     * A wake-up takes microseconds, so a publisher that woke a hundred consumers itself would be so slow that each was
     * asleep again by its next event. Past this many it leaves them to a thread, and runs ahead.
     */
    private static final int MOST_WOKEN_DIRECTLY = 8;

    private final Observers observers;
    private final Logger log;
    private final Workers waker;
    private final Set<Dispatcher> beingWoken = ConcurrentHashMap.newKeySet();

    Announcer(Environment environment) {
        observers = environment.observers();
        log = environment.log().unthrottled();
        waker = environment.scheduler().workers("waker", 1);
    }

    boolean isListenedTo() {
        return !observers.isEmpty() || log.isDebugEnabled();
    }

    void published(DomainEvent event) {
        observers.published(event);
        if (log.isDebugEnabled()) {
            log.debug("The bus accepted {}", EventNames.describe(event));
        }
    }

    /** For one event that has been appended along its route, and {@link #published} if anybody listens. */
    void accepted(Route route, DomainEvent event, @Nullable List<Dispatcher> droppedBy) {
        for (int i = 0; i < route.buffers.length; i++) {
            if (route.buffers[i].isAsleep() || route.buffers[i].mustSlide()) {
                appendedTo(route.queued[i], route.queued.length);
            }
        }
        if (droppedBy != null) {
            droppedBy.forEach(target -> target.reportDropped(event));
        }
    }

    void decided(Publication call) {
        RuntimeException refusal = call.reason != null ? call.reason.get() : null;
        if (refusal == null) {
            accepted(call);
        } else if (call.inlineFailure != null) {
            refusal.addSuppressed(call.inlineFailure);
        }
        call.refusal = refusal;
        if (call.settlement != null && refusal != null) {
            call.settlement.fail(refusal);
        } else if (call.settlement != null) {
            call.settlement.settleOne();
        }
        call.decided.complete(null);
    }

    private void accepted(Publication call) {
        if (isListenedTo()) {
            Arrays.stream(call.events).forEach(this::published);
        }
        for (Part part : call.parts) {
            appended(part, call.parts.size());
        }
        call.unrouted.forEach(event -> observers.tell(observer -> observer.onUnrouted(event)));
    }

    void appended(Part part, int targets) {
        part.reportDropped();
        appendedTo(part.target, targets);
    }

    private void appendedTo(Dispatcher target, int targets) {
        if (target.buffer().mustSlide()) {
            target.slide();
        }
        if (!target.buffer().isAsleep()) {
            return;
        }
        if (targets <= MOST_WOKEN_DIRECTLY) {
            target.wake();
        } else if (!beingWoken.contains(target) && beingWoken.add(target)) {
            try {
                waker.execute(() -> wakeNow(target));
            } catch (RejectedExecutionException | OutOfMemoryError noThread) {
                wakeNow(target);
            }
        }
    }

    /** In this order, so that a publisher that saw the mark is answered by this wake-up. */
    private void wakeNow(Dispatcher target) {
        beingWoken.remove(target);
        target.wake();
    }

    void close() {
        waker.close();
    }
}
