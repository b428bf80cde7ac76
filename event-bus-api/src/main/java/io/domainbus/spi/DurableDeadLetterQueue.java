package io.domainbus.spi;

import io.domainbus.DeadLetterQueue;
import io.domainbus.LetterFilter;
import io.domainbus.SubscriptionOptions;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A dead-letter queue that outlives the process, and that instances of a service share. */
public interface DurableDeadLetterQueue extends DeadLetterQueue {
    /**
     * Gives a subscription its letters, without blocking. Until the result is closed, the task is run about once a second
     * while any of them is due.
     */
    SharedLetters open(SubscriptionOptions options, Runnable whenDue);

    /** Makes letters due at once, so that whichever instance has their subscription redrives them, at its usual pace. */
    void askForRedrive(String subscription, LetterFilter filter);

    /** Returns whether a letter that {@link #askForRedrive} made due has yet to be tried. */
    boolean awaitsRedrive(String subscription, LetterFilter filter);

    /** Returns when an aggregate is next redriven, unless it waits for an operator. A time that has passed means soon. */
    Optional<Instant> nextRedrive(String subscription, String aggregateId);

    /** As {@link #remove}, and leaves a letter that an instance is running. Those parked behind it come due by themselves. */
    boolean removeUnclaimed(String subscription, UUID eventId);
}
