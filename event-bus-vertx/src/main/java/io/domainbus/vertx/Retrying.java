package io.domainbus.vertx;

import io.domainbus.DomainEvent;
import io.domainbus.EventNames;
import io.domainbus.HandlerError;
import io.domainbus.UndecodableEventException;
import io.domainbus.support.Failures;
import io.domainbus.vertx.Delivery.Failure;
import io.domainbus.vertx.Delivery.State;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** Decides what follows a failed attempt: a retry on a timer, which holds no thread and no slot, or a dead letter. */
final class Retrying {
    private final Lanes lanes;
    private final Subscriber subscriber;

    Retrying(Lanes lanes) {
        this.lanes = lanes;
        subscriber = lanes.subscriber;
    }

    void failed(Lane lane, Delivery delivery, Throwable error) {
        delivery.state = State.BACKING_OFF;
        int attempts = delivery.attempts;
        lanes.effects.add(() -> judge(lane, delivery, attempts, error));
    }

    /** Outside the lock, since the error, the policy and the observers are all users' code. */
    private void judge(Lane lane, Delivery delivery, int attempts, Throwable error) {
        String name = subscriber.name();
        DomainEvent event = delivery.event;
        Observers observers = subscriber.engine.observers;
        observers.tell(observer -> observer.onFailure(name, event, error));

        boolean retryable = isRetryable(error);
        boolean again = retryable && delivery.letter == null && attempts <= subscriber.retry.retries();
        Duration delay = subscriber.retry.delayBefore(attempts);
        Instant now = subscriber.engine.scheduler.clock().instant();
        Supplier<HandlerError> describe = () -> HandlerError.of(name, event, error);
        Failure failure = again
                ? new Failure(error, describe, now, retryable, now.plus(delay))
                : new Failure(error, evaluated(describe), now, retryable, null);
        if (again) {
            subscriber.log.warn(() -> "failed on %s, and will retry in %d ms: %s"
                    .formatted(EventNames.describe(event), delay.toMillis(), Failures.summary(error)));
            observers.tell(observer -> observer.onRetry(name, event, error, attempts, delay));
        } else {
            subscriber.log.error(
                    () -> "gave up on %s after %d attempts".formatted(EventNames.describe(event), attempts), error);
        }
        lanes.updateIfOpen(() -> {
            delivery.failure = failure;
            if (again) {
                delivery.retryTimer = lanes.later(delay, () -> moveOn(lane, delivery, State.STARTED));
            } else {
                lane.trouble();
                moveOn(lane, delivery, State.EXHAUSTED);
            }
        });
    }

    private static <T> Supplier<T> evaluated(Supplier<T> supplier) {
        T value = supplier.get();
        return () -> value;
    }

    private void moveOn(Lane lane, Delivery delivery, State state) {
        delivery.state = state;
        lanes.advance(lane);
    }

    private boolean isRetryable(Throwable error) {
        try {
            return !(error instanceof UndecodableEventException) && subscriber.retry.isRetryable(error);
        } catch (Throwable broken) {
            subscriber.log.error("has an abort condition that throws, so it retries", broken);
            return true;
        }
    }
}
