package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.Observers;
import io.domainbus.spi.EventNames;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Tells the observers, the consumers and the caller what {@link Admission} has decided. Never under its lock. */
final class Announcer {

    private final Observers observers;
    private final Logger log;

    Announcer(Environment environment) {
        observers = environment.observers();
        log = environment.log().unthrottled();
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
                appendedTo(route.queued[i]);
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
            appended(part);
        }
        call.unrouted.forEach(event -> observers.tell(observer -> observer.onUnrouted(event)));
    }

    void appended(Part part) {
        part.reportDropped();
        appendedTo(part.target);
    }

    private void appendedTo(Dispatcher target) {
        if (target.buffer().mustSlide()) {
            target.slide();
        }
        if (target.buffer().isAsleep()) {
            target.wake();
        }
    }
}
