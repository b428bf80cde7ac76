package io.domainbus.core.deadletter;

import io.domainbus.spi.DurableDeadLetterQueue;
import java.util.concurrent.CompletionStage;

/** Which aggregates are this instance's, when several share a dead-letter queue. Called from any thread. */
public interface Ownership {
    /** Returns whether a feed has claimed the aggregate. */
    boolean claims(String aggregateId);

    /** Returns whether the aggregate's letters are another instance's to redrive. */
    boolean isForeign(String aggregateId);

    /** Passes a request on to that instance, without blocking. */
    CompletionStage<Void> askOwner(DurableDeadLetterQueue.Request request);
}
