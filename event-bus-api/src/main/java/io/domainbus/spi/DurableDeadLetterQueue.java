package io.domainbus.spi;

import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A dead-letter queue that outlives the process, and that instances of a service share. It also carries an operator's
 * requests to the instance that owns the aggregate (see {@link Feed}), and keeps two owners from acting at once.
 */
public interface DurableDeadLetterQueue extends DeadLetterQueue {
    /** Passes a request on, without blocking. The stage ends as the owner's does, or fails if no owner takes it in time. */
    CompletionStage<Void> askOwner(Request request);

    /** Hands this instance the requests that it owns, until the registration is closed. */
    Registration serve(Owner owner);

    /** Returns a new holder of locks on a subscription's letters, without blocking. */
    Locks locks(String subscription);

    /**
     * An aggregate's letters are run and discarded only under its lock, which one holder at most has, over all instances.
     * A lock lasts until it is given back, or lapses soon after its holder has closed, died or lost touch with the queue.
     * Closing does not block.
     */
    interface Locks extends Registration {
        /** Takes the lock unless another holder has it. It may block, but does not wait for that holder. */
        boolean tryLock(String aggregateId);

        /** Returns whether the lock was taken and cannot have lapsed, without blocking. */
        boolean holds(String aggregateId);

        /** Gives the lock back, and may block. If it throws, the lock lapses. */
        void unlock(String aggregateId);
    }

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
