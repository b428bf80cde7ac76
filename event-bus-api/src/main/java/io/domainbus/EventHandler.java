package io.domainbus;

/**
 * Handles an event, and may block. Whatever it throws fails the attempt. It runs on its subscription's own threads,
 * one call at a time unless the concurrency is raised; an inline one runs on its publishers' threads, maybe at once.
 *
 * <p>A method that returns a stage fits here too, and its stage is thrown away: use {@link EventBus#subscribeAsync}.
 */
@FunctionalInterface
public interface EventHandler<E> {
    void handle(E event) throws Exception;
}
