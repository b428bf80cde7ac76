package io.domainbus.core.dispatch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A failed attempt, as judged by {@link Retries}.
 *
 * @param retryable whether the policy retries such an error at all
 * @param nextAttempt null if it was the last
 */
public record Failure(
        Throwable error,
        Instant at,
        boolean retryable,
        @Nullable Instant nextAttempt) {}
