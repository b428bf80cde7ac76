package io.domainbus;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** When a failed attempt is repeated. Immutable; a value out of range throws {@link IllegalArgumentException}. */
public final class RetryPolicy {
    private static final Duration DEFAULT_MAX_DELAY = Duration.ofHours(1);

    private final Duration first;
    private final int growth;
    private final int retries;
    private final Duration maxDelay;
    private final double jitter;
    private final Predicate<Throwable> aborts;

    private RetryPolicy(
            Duration first, int growth, int retries, Duration maxDelay, double jitter, Predicate<Throwable> aborts) {
        this.first = first;
        this.growth = growth;
        this.retries = retries;
        this.maxDelay = maxDelay;
        this.jitter = jitter;
        this.aborts = aborts;
    }

    /** Three retries, after 100, 200 and 400 ms. */
    public static RetryPolicy defaults() {
        return exponential(Duration.ofMillis(100), 3);
    }

    /** One attempt, and no automatic redrive. */
    public static RetryPolicy none() {
        return fixed(Duration.ZERO, 0);
    }

    /** The same delay before each retry. */
    public static RetryPolicy fixed(Duration delay, int retries) {
        return of(Checks.notNegative(delay, "delay"), 1, retries);
    }

    /** A delay that doubles, up to {@link #maxDelay}. */
    public static RetryPolicy exponential(Duration first, int retries) {
        return of(Checks.positive(first, "first delay"), 2, retries);
    }

    private static RetryPolicy of(Duration first, int growth, int retries) {
        Duration maxDelay = Collections.max(List.of(first, DEFAULT_MAX_DELAY));
        return new RetryPolicy(first, growth, Checks.atLeast(0, retries, "retries"), maxDelay, 0, error -> false);
    }

    /** Caps every delay. Default: an hour, or the first delay if that is longer. */
    public RetryPolicy maxDelay(Duration limit) {
        return new RetryPolicy(first, growth, retries, Checks.positive(limit, "maxDelay"), jitter, aborts);
    }

    /** Moves each delay at random by up to this fraction of itself, from 0 to 1, in either direction. Default: 0. */
    public RetryPolicy jitter(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("jitter must be from 0 to 1, but is " + fraction);
        }
        return new RetryPolicy(first, growth, retries, maxDelay, fraction, aborts);
    }

    /**
     * Does not retry errors of these types or their subtypes.
     *
     * <p>Such an error gets no automatic redrive either. Its causes are not looked at.
     */
    @SafeVarargs
    public final RetryPolicy abortOn(Class<? extends Throwable>... types) {
        RetryPolicy policy = this;
        for (Class<? extends Throwable> type : types) {
            policy = policy.abortIf(Checks.notNull(type, "type")::isInstance);
        }
        return policy;
    }

    /** Does not retry errors that match, besides those already named. */
    public RetryPolicy abortIf(Predicate<? super Throwable> condition) {
        return new RetryPolicy(
                first, growth, retries, maxDelay, jitter, aborts.or(Checks.notNull(condition, "condition")));
    }

    /** Returns how many attempts may follow the first. */
    public int retries() {
        return retries;
    }

    /** Returns whether this policy retries such an error at all. */
    public boolean isRetryable(Throwable error) {
        return retries > 0 && !aborts.test(error);
    }

    /** Returns the delay before a retry, counted from 1, with jitter applied. */
    public Duration delayBefore(int retry) {
        double limit = (double) maxDelay.toNanos();
        double nanos = Math.min(limit, (double) first.toNanos() * Math.pow(growth, retry - 1));
        double spread = jitter * ThreadLocalRandom.current().nextDouble(-1, 1);
        return Duration.ofNanos((long) Math.min(limit, nanos * (1 + spread)));
    }
}
