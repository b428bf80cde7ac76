package io.domainbus;

import java.util.Map;

/** The port that turns events into names and bytes, and back. Safe to use from any thread. */
public interface EventCodec {
    /**
     * Encodes an event, so that {@link #decode} gives it back with the same values.
     *
     * @throws IllegalArgumentException if its type is not registered, it would come back changed, or it is too large
     */
    EncodedEvent encode(DomainEvent event);

    /** Decodes an event of a registered type, or returns an {@link UndecodableEvent} that says why it cannot. */
    DomainEvent decode(EncodedEvent encoded);

    /** Returns whether the name is a registered type's, now or formerly. */
    boolean knows(String name);

    /**
     * Returns the class of each name that it {@link #knows}. Instances tell each other so which events they take, and old
     * code leaves to new code what only that one wants. A codec that returns none does without this.
     */
    default Map<String, Class<?>> types() {
        return Map.of();
    }

    /** Returns the media type of the bytes. */
    String contentType();

    /**
     * Returns the codec for what is stored beside events, such as a sync's entities and checkpoints. It writes JSON with
     * its library's standard settings, whatever has been adjusted for events.
     *
     * @throws UnsupportedOperationException unless the codec overrides this
     */
    default ValueCodec values() {
        throw new UnsupportedOperationException(
                getClass().getName() + " stores only events. To keep a sync beside them,"
                        + " override its values() to return JacksonValueCodec.standard() or Jackson3ValueCodec.standard().");
    }
}
