package io.domainbus.spi;

import io.domainbus.Health;

/** Looks at one source of events for {@link io.domainbus.EventBus#health()}. */
@FunctionalInterface
public interface Probe {

    /** Returns the health of the source, and what it knows of subscriptions. One thread at a time calls it; it may block. */
    Health look();
}
