package io.domainbus.benchmarks.soak;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.BufferPolicy.unbounded;

import io.domainbus.BufferPolicy;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import java.time.Duration;

/** The kinds of queued subscription. Those that are not calm get the rough events, and fail. */
enum Role {
    CALM,
    CALM_ASYNC,
    PLAIN,
    ANNOTATED,
    CONCURRENT,
    ASYNC,
    TIMED,
    TIMED_ASYNC,
    DROPPING,
    SLIDING,
    SLIDING_ASYNC,
    UNBOUNDED,
    CONTINUING,
    DEDUPLICATING,
    DEDUPLICATING_ASYNC,
    RELAY,
    RELAY_ASYNC;

    static final int RETRIES = 2;

    private static final Duration TIMEOUT = Duration.ofMillis(5);

    boolean isCalm() {
        return this == CALM || this == CALM_ASYNC;
    }

    boolean isAsync() {
        return name().endsWith("ASYNC");
    }

    boolean relays() {
        return this == RELAY || this == RELAY_ASYNC;
    }

    SubscriptionOptions options(String name, int capacity) {
        SubscriptionOptions options = SubscriptionOptions.named(name)
                .buffer(buffer(capacity))
                .retry(RetryPolicy.fixed(Duration.ofNanos(200_000), RETRIES));
        return switch (this) {
            case CONCURRENT, SLIDING -> options.concurrency(3);
            case ASYNC, SLIDING_ASYNC, RELAY_ASYNC -> options.concurrency(16);
            case TIMED -> options.concurrency(2).attemptTimeout(TIMEOUT);
            case TIMED_ASYNC -> options.concurrency(16).attemptTimeout(TIMEOUT);
            case CONTINUING -> options.continueAfterDeadLetter();
            // With one worker, a copy is looked up before its original can leave the window.
            case DEDUPLICATING -> options.deduplicate(ProcessedEventStore.inMemory(8_192));
            case DEDUPLICATING_ASYNC -> options.concurrency(16).deduplicate(ProcessedEventStore.inMemory(8_192));
            default -> options;
        };
    }

    private BufferPolicy buffer(int capacity) {
        return switch (this) {
            case DROPPING -> dropping(Math.max(1, capacity / 2));
            case SLIDING, SLIDING_ASYNC -> sliding(Math.max(1, capacity / 2));
            case UNBOUNDED -> unbounded();
            default -> bounded(capacity);
        };
    }
}
