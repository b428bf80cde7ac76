package io.domainbus.spi;

/** A bus that durable sources can feed. Every bus of this library is one; a wrapper of a bus passes the call on. */
public interface Feedable {
    /**
     * Attaches a durable source of events.
     *
     * @throws IllegalStateException if the bus could lose the source's events: it has no subscription, or its
     *     dead-letter queue is not durable
     */
    Feed attachFeed();
}
