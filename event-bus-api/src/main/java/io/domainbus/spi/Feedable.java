package io.domainbus.spi;

/** A bus that durable sources can feed. Every bus of this library is one; a wrapper of a bus passes the call on. */
public interface Feedable {
    /**
     * Attaches a durable source of events, which hears of each existing subscription before this returns.
     *
     * @throws IllegalStateException if the bus's dead-letter queue is not durable, so that it could lose events
     */
    Feed attachFeed(Source source);
}
