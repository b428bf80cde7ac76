package io.domainbus.spring.subscribe;

import io.domainbus.BufferPolicy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The buffer and the retry policy of the subscriptions that set none.
 *
 * @param buffer What a full buffer does.
 * @param capacity The buffer's capacity.
 * @param retries How many attempts may follow the first.
 * @param retryDelay The delay before the first retry.
 * @param fixedDelay Whether every retry has the same delay, in place of one that doubles.
 * @param maxDelay The longest delay before a retry.
 * @param jitter The fraction of itself, from 0 to 1, by which each delay moves at random.
 * @param abortOn Errors that are not retried.
 */
public record DefaultProperties(
        BufferPolicy.@Nullable Kind buffer,
        @Nullable Integer capacity,
        @Nullable Integer retries,
        @Nullable Duration retryDelay,
        @Nullable Boolean fixedDelay,
        @Nullable Duration maxDelay,
        @Nullable Double jitter,
        @Nullable List<Class<? extends Throwable>> abortOn)
        implements Overrides {}
