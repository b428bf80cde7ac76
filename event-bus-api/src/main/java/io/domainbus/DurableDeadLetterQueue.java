package io.domainbus;

import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A dead-letter queue that outlives the process, and that instances of a service share. It also carries an operator's
 * requests to the instance that owns the aggregate; see {@link Feed}.
 */
public interface DurableDeadLetterQueue extends DeadLetterQueue {
    /** Passes a request on, without blocking. The stage ends as the owner's does, or fails if no owner takes it in time. */
    CompletionStage<Void> askOwner(Request request);

    /** Hands this instance the requests that it owns, until the registration is closed. */
    Registration serve(Owner owner);

    /** Asks for an aggregate to be redriven or, if {@code discard} is set, for that letter of it to be discarded. */
    record Request(
            String subscription,
            String aggregateId,
            @Nullable UUID discard) {}

    /** A bus, as the queue sees it. Neither method blocks. */
    interface Owner {
        boolean owns(Request request);

        CompletionStage<Void> carryOut(Request request);
    }
}
