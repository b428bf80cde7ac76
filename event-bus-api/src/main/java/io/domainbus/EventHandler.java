package io.domainbus;

/**
 * Handles an event, and may block. Whatever it throws fails the attempt.
 *
 * <p>A method that returns a stage fits here too, and its stage is thrown away: use {@link EventBus#subscribeAsync}.
 */
@FunctionalInterface
public interface EventHandler<E> {
    void handle(E event) throws Exception;
}
