package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.RetryPolicy;
import io.domainbus.vertx.Delivery.Failure;
import io.domainbus.vertx.Delivery.State;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Stores a delivery that has used up its attempts, parks those behind it, and times the automatic redrive. */
final class DeadLettering {
    private static final RetryPolicy HEALING =
            RetryPolicy.exponential(Duration.ofSeconds(30), Integer.MAX_VALUE).maxDelay(Duration.ofHours(1));

    private final Lanes lanes;
    private final Subscriber subscriber;

    DeadLettering(Lanes lanes) {
        this.lanes = lanes;
        subscriber = lanes.subscriber;
    }

    /** Starts the store call that a lane needs. Returns false if it needs none and may run its deliveries. */
    boolean holdsUp(Lane lane, Trouble trouble) {
        Delivery first = lane.queue.peek();
        if (first != null && first.state == State.EXHAUSTED) {
            bury(lane, first);
        } else if (trouble.parkedBehind == null) {
            return false;
        } else if (first != null && first.state != State.BACKING_OFF) {
            park(lane, trouble, first);
        }
        scheduleHealing(lane, trouble);
        lanes.backlogs.watch();
        return true;
    }

    private void bury(Lane lane, Delivery delivery) {
        DeadLetter letter = letterFor(delivery);
        lanes.store.insist(lane, delivery.event, queue -> add(queue, letter), added -> {
            parkBehindIfFirst(lane, delivery, letter);
            stored(lane, delivery, letter);
        });
    }

    private void parkBehindIfFirst(Lane lane, Delivery delivery, DeadLetter letter) {
        Trouble trouble = lane.trouble();
        if (trouble.parkedBehind == null) {
            parkBehind(trouble, letter, requireNonNull(delivery.failure));
        }
    }

    private void park(Lane lane, Trouble trouble, Delivery delivery) {
        if (trouble.storeTimer != null) {
            return;
        }
        DeadLetter letter = parkedLetterFor(delivery);
        if (delivery.state == State.WAITING) {
            delivery.state = State.PARKING;
            lanes.dropping.started(delivery);
        }
        lanes.store.insist(lane, delivery.event, queue -> queue.park(letter), parked -> {
            if (parked) {
                stored(lane, delivery, letter);
            } else {
                trouble.unpark(); // another instance has redriven or discarded its letters
            }
        });
    }

    /**
     * Hears of a letter that is about to leave the queue. A write that threw may have stored it all the same, and then its
     * delivery, which waits to repeat that write, must not be stored or run again.
     */
    void found(Lane lane, UUID eventId) {
        Delivery first = lane.queue.peek();
        if (first == null || !first.event.eventId().equals(eventId)) {
            return;
        }
        if (first.state == State.EXHAUSTED) {
            DeadLetter letter = letterFor(first);
            parkBehindIfFirst(lane, first, letter);
            settle(lane, first, letter);
        } else if (first.state == State.PARKING) {
            settle(lane, first, parkedLetterFor(first));
        }
    }

    private void stored(Lane lane, Delivery delivery, DeadLetter letter) {
        lane.trouble().letters++;
        settle(lane, delivery, letter);
    }

    private void settle(Lane lane, Delivery delivery, DeadLetter letter) {
        lane.queue.remove();
        counted(letter);
        lanes.settle(delivery);
    }

    /** Counts and reports a letter that is in the queue. */
    void counted(DeadLetter letter) {
        lanes.tally.deadLettered++;
        lanes.effects.add(() -> subscriber.engine.observers.tell(observer -> observer.onDeadLetter(letter)));
    }

    void parkBehind(Trouble trouble, DeadLetter letter, Failure failure) {
        if (!subscriber.options.continuesAfterDeadLetter()) {
            trouble.parkedBehind = letter;
            trouble.healable = failure.retryable();
            trouble.diedHere = true;
        }
    }

    DeadLetter letterFor(Delivery delivery) {
        Failure failure = requireNonNull(delivery.failure);
        return new DeadLetter(
                subscriber.name(),
                delivery.event,
                Optional.of(failure.description().get()),
                failure.at(),
                delivery.attempts - 1);
    }

    private DeadLetter parkedLetterFor(Delivery delivery) {
        return new DeadLetter(
                subscriber.name(),
                delivery.event,
                Optional.empty(),
                subscriber.engine.scheduler.clock().instant(),
                0);
    }

    static DeadLetter add(DeadLetterQueue queue, DeadLetter letter) {
        queue.add(letter);
        return letter;
    }

    private void scheduleHealing(Lane lane, Trouble trouble) {
        boolean holdsEventsBack = trouble.parkedBehind != null && trouble.letters + lane.queue.size() > 1;
        if (holdsEventsBack && trouble.healable && trouble.healTimer == null) {
            trouble.healTimer = lanes.timer(HEALING.delayBefore(trouble.heals + 1), () -> {
                if (trouble.healTimer != null) {
                    trouble.healTimer = null;
                    trouble.heals++;
                    lanes.requests.heal(lane);
                }
            });
        }
    }
}
