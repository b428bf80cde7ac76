package io.domainbus.spi;

import io.domainbus.EventBus;
import io.domainbus.Registration;

/** A {@link Source}'s hold on a bus. Once it is closed, the source hears nothing more. */
public interface Feed extends Registration {
    /**
     * Attaches a durable source to a bus, as {@link Feedable#attachFeed} does.
     *
     * @throws IllegalArgumentException if the bus is not {@link Feedable}
     */
    static Feed into(EventBus bus, Source source) {
        if (bus instanceof Feedable feedable) {
            return feedable.attachFeed(source);
        }
        throw new IllegalArgumentException(bus.getClass().getName()
                + " cannot be fed from a durable source: pass the bus that it wraps, or make it Feedable");
    }

    /** Returns whether the calling thread may wait for the source: it is neither a handler's nor an event loop. */
    boolean callerMayWait();
}
