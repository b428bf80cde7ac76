package io.domainbus;

import java.util.List;

/** The port behind {@link SubscriptionOptions#once(OnceRunner)}. Calls come from several threads. */
@FunctionalInterface
public interface OnceRunner {
    /**
     * Makes one attempt: marks the events as processed under the subscription's name and, in the same transaction, calls the
     * handler with those that were not marked yet, if there are any. A throw must leave nothing committed.
     */
    void run(SubscriptionOptions subscription, List<DomainEvent> events, BatchHandler<DomainEvent> handler)
            throws Exception;
}
