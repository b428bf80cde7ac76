package io.domainbus;

import java.io.Serializable;

/**
 * Handles an event, and may block. Whatever it throws fails the attempt. It runs on the bus's worker threads,
 * one call at a time unless the concurrency is raised; an inline one runs on its publishers' threads, maybe at once.
 *
 * <p>A handler is never serialized. It is serializable so that the bus can see what a method reference returns, and
 * refuse one that belongs in {@link EventBus#subscribeAsync}.
 */
@FunctionalInterface
public interface EventHandler<E> extends Serializable {
    void handle(E event) throws Exception;
}
