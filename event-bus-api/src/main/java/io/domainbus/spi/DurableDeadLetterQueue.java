package io.domainbus.spi;

import io.domainbus.DeadLetterQueue;
import io.domainbus.SubscriptionOptions;

/** A dead-letter queue that outlives the process, and that instances of a service share. */
public interface DurableDeadLetterQueue extends DeadLetterQueue {
    /**
     * Gives a subscription its letters, without blocking. Until the result is closed, the task is run about once a second
     * while any of them is due.
     */
    SharedLetters open(SubscriptionOptions options, Runnable whenDue);
}
