package io.domainbus.core.dispatch;

import io.domainbus.DomainEvent;
import io.domainbus.RetryPolicy;
import io.domainbus.UndecodableEventException;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.time.Instant;

/** Judges a failed attempt, and reports it: either the policy allows another, or the event is to be a dead letter. */
final class Retries {
    private static final Duration LATELY = Duration.ofMinutes(1);

    private final Guard guard;
    private final Lanes lanes;
    private final Setup setup;
    private final RetryPolicy policy;
    private volatile Instant lastFailure = Instant.MIN;

    Retries(Guard guard, Lanes lanes, Setup setup) {
        this.guard = guard;
        this.lanes = lanes;
        this.setup = setup;
        policy = setup.retry();
    }

    /** Under the subscription's lock. The lane stays running until the verdict is in. */
    void failed(Lane lane, Throwable error) {
        Delivery delivery = lane.queue.element();
        int attempts = delivery.attempts;
        hearOfFailure();
        guard.afterwards(() -> {
            Failure failure = judge(delivery.event, attempts, error);
            guard.updateIfOpen(() -> lanes.failed(lane, failure));
        });
    }

    void hearOfFailure() {
        lastFailure = setup.environment().now();
    }

    /** Outside the lock, since the error, the policy and the observers are all users' code. */
    Failure judge(DomainEvent event, int attempts, Throwable error) {
        String name = setup.name();
        setup.observers().tell(observer -> observer.onFailure(name, event, error));
        boolean retryable = isRetryable(error);
        Instant now = setup.environment().now();
        if (!retryable || attempts > policy.retries()) {
            setup.log()
                    .error(
                            () -> "gave up on %s after %d attempts".formatted(EventNames.describe(event), attempts),
                            error);
            return new Failure(error, now, retryable, null);
        }
        Duration delay = policy.delayBefore(attempts);
        setup.log()
                .warn(() -> "failed on %s, and will retry in %d ms: %s"
                        .formatted(EventNames.describe(event), delay.toMillis(), Failures.summary(error)));
        setup.observers().tell(observer -> observer.onRetry(name, event, error, attempts, delay));
        return new Failure(error, now, true, now.plus(delay));
    }

    boolean hasFailedLately() {
        return lastFailure.plus(LATELY).isAfter(setup.environment().now());
    }

    private boolean isRetryable(Throwable error) {
        try {
            return !(error instanceof UndecodableEventException) && policy.isRetryable(error);
        } catch (Throwable broken) {
            setup.log().error("has an abort condition that throws, so it retries", broken);
            return true;
        }
    }
}
