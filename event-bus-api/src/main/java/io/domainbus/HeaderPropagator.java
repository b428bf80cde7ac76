package io.domainbus;

import java.util.Map;

/**
 * Carries text, such as a trace or a tenant, from a publisher to its queued handlers. Unlike what a
 * {@link ContextPropagator} captures, headers stay with an event in the dead-letter queue and through a redrive.
 */
public interface HeaderPropagator {
    /** The most characters that the names and values of one call's headers may have in all. */
    int SIZE_LIMIT = 8_192;

    /**
     * Adds headers, on the publisher's thread and once a call. A null value adds nothing. A throw refuses the call, as do
     * a blank name and headers past the {@link #SIZE_LIMIT}.
     */
    void capture(Map<String, String> headers);

    /**
     * Called on the handler's thread before each attempt at an event that has any headers; the result is closed there
     * when the handler returns. A throw fails the attempt.
     */
    AutoCloseable restore(Map<String, String> headers);
}
