package io.domainbus.spi;

import io.domainbus.DomainEvent;
import java.util.List;

/**
 * The events that a library publishes on the application's bus, from where they reach outboxes and dead-letter queues.
 * The library provides this as a {@link java.util.ServiceLoader service}, and codecs register its types by themselves.
 */
public interface LibraryEvents {
    /** Returns the types, each of which has an {@link io.domainbus.EventName}. */
    List<Class<? extends DomainEvent>> types();
}
