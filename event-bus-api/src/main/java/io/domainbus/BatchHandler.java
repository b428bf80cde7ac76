package io.domainbus;

import java.io.Serializable;
import java.util.List;

/**
 * Handles several events in one call, and may block. The list is never empty, cannot be changed, and is in the order in which
 * the events were accepted. Whatever it throws fails them all: they come again in smaller batches, until the one at fault fails
 * alone.
 *
 * <p>It is serializable for the same reason as an {@link EventHandler}.
 */
@FunctionalInterface
public interface BatchHandler<E> extends Serializable {
    void handle(List<E> events) throws Exception;
}
