package io.domainbus;

import java.util.concurrent.CompletionStage;

/** Handles an event on an event loop, and must not block. A throw, a failed stage or a null fails the attempt. */
@FunctionalInterface
public interface AsyncEventHandler<E> {
    CompletionStage<?> handle(E event) throws Exception;
}
