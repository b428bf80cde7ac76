package io.domainbus;

import io.domainbus.support.Checks;
import java.util.List;

/** All that an application service needs of the bus. Safe to call from any thread. */
@FunctionalInterface
public interface EventPublisher {
    /**
     * Publishes the events in list order, all or none, and returns once they are accepted. On a bus this waits while a
     * bounded buffer is full, except in a handler or on an event loop, which use the buffer's reserve. A broker
     * that fails midway may keep each aggregate's first events.
     *
     * <p>Calls that wait are served in turn. None overtakes a waiting call for the same aggregate, and if that one is
     * refused, so are those behind it. A list that is larger than a bounded buffer is accepted whole once that buffer
     * is empty but for failing aggregates.
     *
     * @throws BufferFullException if no room came within the publish timeout
     * @throws BusClosedException if the bus is closing
     * @throws InlineHandlerException if an inline handler failed; queued subscriptions have still got the events
     * @throws EventBusException if interrupted while waiting; the thread stays interrupted
     */
    void publishAll(List<? extends DomainEvent> events);

    /** Publishes one event, as {@link #publishAll} does. */
    default void publish(DomainEvent event) {
        publishAll(List.of(Checks.notNull(event, "event")));
    }
}
