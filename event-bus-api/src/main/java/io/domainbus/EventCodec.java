package io.domainbus;

/** The port that turns events into names and bytes, and back. Safe to use from any thread. */
public interface EventCodec {
    /**
     * Encodes an event.
     *
     * @throws IllegalArgumentException if its type is not registered, it cannot be encoded, or it is too large
     */
    EncodedEvent encode(DomainEvent event);

    /** Decodes an event of a registered type, or returns an {@link UndecodableEvent} that says why it cannot. */
    DomainEvent decode(EncodedEvent encoded);

    /** Returns whether the name is a registered type's, now or formerly. */
    boolean knows(String name);

    /** Returns the media type of the bytes. */
    String contentType();
}
