package io.domainbus;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * Runs around every attempt of every handler, on the handler's thread: the place for a transaction, a span or a security
 * context. The first one registered is the outermost. The publisher's context and headers are in place when it runs.
 * Calls come from several threads.
 *
 * <p>It does not run for an event that is skipped as a duplicate.
 */
@FunctionalInterface
public interface HandlerInterceptor {
    /**
     * Returns the stage of {@link Invocation#proceed}, or one that depends on it. A throw or a failed stage fails the
     * attempt. Returning a completed stage without proceeding skips the handler, and the event counts as handled.
     */
    CompletionStage<?> intercept(Invocation invocation) throws Exception;

    /** One attempt to handle an event, or a batch. */
    interface Invocation {
        String subscription();

        /** Returns the event, or the first of a batch. */
        DomainEvent event();

        /** Returns all the events of the call: one, unless it is a batch handler's. */
        List<DomainEvent> events();

        /** Counts the attempts at this event from 1, through retries and redrives. */
        int attempt();

        /** Returns what the {@link HeaderPropagator}s captured. An inline call, which has not travelled, has none. */
        Map<String, String> headers();

        /**
         * Calls the next interceptor, or the handler. A blocking or inline handler has ended on return: its failure is
         * thrown, and the stage is complete. An async handler ends with the stage. A handler that ends after its
         * timeout has failed, and one that ends before it can no longer time out.
         */
        CompletionStage<?> proceed() throws Exception;
    }
}
