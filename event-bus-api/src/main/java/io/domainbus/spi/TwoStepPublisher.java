package io.domainbus.spi;

import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import java.util.List;

/**
 * The two halves of {@link EventPublisher#publishAll}, for an adapter that runs inline handlers in a transaction and feeds the
 * queued ones after its commit. Every bus of this library has them.
 */
public interface TwoStepPublisher {
    /** Runs the inline handlers only. In an inline handler, the events wait their turn. */
    void publishInline(List<? extends DomainEvent> events);

    /** Gives the events to the queued subscriptions only. */
    void publishQueued(List<? extends DomainEvent> events);
}
