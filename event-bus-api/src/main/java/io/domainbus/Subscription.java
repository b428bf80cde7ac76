package io.domainbus;

import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/** One handler's share of the bus, with its own buffer, threads and dead letters. Safe to use from any thread. */
public interface Subscription extends AutoCloseable {
    String name();

    /** Returns the options in effect: with the name and, unless inline, the bus's buffer and retry policy filled in. */
    SubscriptionOptions options();

    SubscriptionStats stats();

    /** Explains the aggregates that are not moving, the one with the oldest first event first. It asks a durable queue, and so may block. */
    List<StalledAggregate> stalled(int limit);

    /** Returns how long ago the oldest pending event occurred, or zero if none is pending. */
    Duration oldestPendingAge();

    /**
     * Runs the aggregate's letters through the handler in order, ahead of anything newer, each with the subscription's
     * retries, and removes each after it succeeds. A letter that uses up its retries stops the redrive, leaves the rest
     * stored, and fails the stage with the handler's error. An aggregate without letters is no error.
     */
    CompletionStage<Void> redrive(String aggregateId);

    /** Redrives every aggregate that has letters. The stage ends when all have, and fails if any failed. */
    CompletionStage<Void> redriveAll();

    /**
     * Gives up on one letter. If it was its aggregate's first, those parked behind it are redriven, and the stage
     * completes after that, however they fare. It fails with {@link NoSuchElementException} if there is no such letter.
     */
    CompletionStage<Void> discard(UUID eventId);

    /** Stops receiving at once, then drains and reports as {@link EventBus#closeAsync} does. */
    CompletionStage<ShutdownReport> closeAsync(Duration grace);

    /** Closes with 30 s of grace, and logs what is left. In a handler or on an event loop it does not wait. */
    @Override
    void close();
}
