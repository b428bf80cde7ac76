package io.domainbus;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** What the outbox can relay to: it says when the source's copy of the events is no longer needed. */
@FunctionalInterface
public interface EventSink {
    /**
     * Publishes without blocking. The stage completes when the caller may forget the events: on a bus, when every
     * delivery is handled, dropped by its buffer policy or stored as a dead letter; on a broker, when the broker has
     * stored them. It fails if the events are refused or a target closes first.
     *
     * <p>Cancelling {@code stage.toCompletableFuture()} withdraws the deliveries that have not started, which count as
     * dropped. Cancel the newest call first, so that none of its events starts in place of a withdrawn one.
     */
    CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events);
}
