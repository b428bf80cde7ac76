package io.domainbus.spring.subscribe;

import io.domainbus.BufferPolicy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The properties of one subscription.
 *
 * @param formerly Earlier names, whose progress, dead letters and marks it takes over.
 * @param fromStart Whether a new name starts with the oldest event that the log still has.
 * @param onEveryInstance Whether each process gets the stored events, and keeps no progress.
 * @param once Whether the handler runs in one transaction with a mark of the event, so that it takes effect once.
 * @param inline Whether the handler runs at the call, in the publisher's transaction.
 * @param concurrency How many calls run at once, each for other aggregates.
 * @param maxBatch The most events in one call of a method that takes a list.
 * @param timeout The limit on one attempt.
 * @param continueAfterDeadLetter Whether an aggregate's later events pass its dead letter.
 * @param deduplicate How many of the latest events are remembered on the heap, to skip their repeats.
 * @param buffer What a full buffer does.
 * @param capacity The buffer's capacity.
 * @param retries How many attempts may follow the first.
 * @param retryDelay The delay before the first retry.
 * @param fixedDelay Whether every retry has the same delay, in place of one that doubles.
 * @param maxDelay The longest delay before a retry.
 * @param jitter The fraction of itself, from 0 to 1, by which each delay moves at random.
 * @param abortOn Errors that are not retried.
 */
public record SubscriptionProperties(
        @Nullable List<String> formerly,
        @Nullable Boolean fromStart,
        @Nullable Boolean onEveryInstance,
        @Nullable Boolean once,
        @Nullable Boolean inline,
        @Nullable Integer concurrency,
        @Nullable Integer maxBatch,
        @Nullable Duration timeout,
        @Nullable Boolean continueAfterDeadLetter,
        @Nullable Integer deduplicate,
        BufferPolicy.@Nullable Kind buffer,
        @Nullable Integer capacity,
        @Nullable Integer retries,
        @Nullable Duration retryDelay,
        @Nullable Boolean fixedDelay,
        @Nullable Duration maxDelay,
        @Nullable Double jitter,
        @Nullable List<Class<? extends Throwable>> abortOn)
        implements Overrides {}
