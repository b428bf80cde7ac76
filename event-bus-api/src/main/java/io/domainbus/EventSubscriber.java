package io.domainbus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The {@link SubscriptionOptions} of an object with {@link Subscribe} methods. It is optional, and a class without one
 * takes its nearest supertype's. Durations are ISO-8601, such as {@code "PT5S"} or {@code "PT0.25S"}.
 *
 * <p>The buffer and the retry policy are the bus's until one of their elements is set. From then on the others take the
 * defaults stated here, not the bus's.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface EventSubscriber {
    /** The value of a number that is not set. */
    int UNSET = Integer.MIN_VALUE;

    /** Default: made up from the class's name, which a durable dead-letter queue refuses. */
    String name() default "";

    /** See {@link SubscriptionOptions#formerly(String)}. */
    String[] formerly() default {};

    /** See {@link SubscriptionOptions#fromStart()}. */
    boolean fromStart() default false;

    /** See {@link SubscriptionOptions#onEveryInstance()}. */
    boolean onEveryInstance() default false;

    /**
     * Whether each event takes effect once: the handler runs in one transaction with a mark of the event. The Spring Boot starter
     * serves this. Elsewhere the subscriber is refused unless it is given {@link SubscriptionOptions#once(OnceRunner)}.
     */
    boolean once() default false;

    /** Sealed event types that must be handled in full: registration is refused if a subtype has no method. */
    Class<? extends DomainEvent>[] covers() default {};

    /** See {@link SubscriptionOptions#inline()}. */
    boolean inline() default false;

    /** What a full buffer does; one value at most. Default: bounded. */
    BufferPolicy.Kind[] buffer() default {};

    /** The buffer's capacity. Default: 1,024. */
    int capacity() default UNSET;

    /** See {@link SubscriptionOptions#concurrency(int)}. */
    int concurrency() default 1;

    /** See {@link SubscriptionOptions#maxBatch(int)}. */
    int maxBatch() default UNSET;

    /** How many attempts may follow the first. Default: 3. */
    int retries() default UNSET;

    /** The delay before the first retry. Default: 100 ms. */
    String retryDelay() default "";

    /** Whether every retry has the same delay. Default: it doubles. */
    boolean fixedDelay() default false;

    /** See {@link RetryPolicy#maxDelay}. */
    String maxDelay() default "";

    /** See {@link RetryPolicy#jitter}. */
    double jitter() default 0;

    /** See {@link RetryPolicy#abortOn}. */
    Class<? extends Throwable>[] abortOn() default {};

    /** See {@link SubscriptionOptions#attemptTimeout(java.time.Duration)}. Default: none. */
    String timeout() default "";

    /** See {@link SubscriptionOptions#continueAfterDeadLetter()}. */
    boolean continueAfterDeadLetter() default false;

    /** Skips duplicates of this many latest events, remembered {@linkplain ProcessedEventStore#inMemory on the heap}. */
    int deduplicate() default UNSET;
}
