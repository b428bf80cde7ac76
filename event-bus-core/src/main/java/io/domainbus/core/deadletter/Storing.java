package io.domainbus.core.deadletter;

import static java.util.Objects.requireNonNull;

import io.domainbus.DeadLetter;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Failure;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.spi.HandlerErrors;
import java.util.Optional;
import java.util.UUID;

/** Stores a delivery that has used up its attempts, and parks those that come behind it. */
final class Storing {
    private final Desk desk;
    private final Shelf shelf;

    Storing(Desk desk, Shelf shelf) {
        this.desk = desk;
        this.shelf = shelf;
    }

    /** Stores or parks the lane's first delivery, if that is due. What the queue throws is passed on. */
    void attend(Backlog backlog, LentLane lane) {
        shelf.recall(backlog, lane);
        Delivery first = backlog.parked ? lane.claim() : lane.started();
        if (first == null || !(first.isExhausted() || backlog.parked) || !lane.holds(first)) {
            return;
        }
        DeadLetter letter = letterOf(first);
        backlog.unsure = first;
        if (first.isExhausted()) {
            shelf.add(letter, first);
        } else if (!shelf.park(letter, first)) {
            backlog.unsure = null;
            backlog.emptied(); // another instance has redriven or discarded its letters
            return;
        }
        backlog.letters++;
        stored(backlog, lane, first, letter);
    }

    /** Hears of a letter that is about to leave the queue. If its write threw, its delivery must not be repeated. */
    void found(Backlog backlog, LentLane lane, UUID eventId) {
        Delivery unsure = backlog.unsure;
        if (unsure != null && unsure.event().eventId().equals(eventId)) {
            stored(backlog, lane, unsure, letterOf(unsure));
        }
    }

    /** Settles a redriven letter that stays in the queue, with its new error if the queue takes that. */
    void putBack(Backlog backlog, LentLane lane, Delivery redriven, boolean mayWrite) {
        DeadLetter letter = redriven.failure() != null ? letterOf(redriven) : requireNonNull(redriven.letter());
        try {
            if (mayWrite) {
                shelf.failedAgain(letter);
            }
        } catch (Throwable keepsItsOlderError) {
            desk.report(keepsItsOlderError);
        }
        backlog.parked = false;
        stored(backlog, lane, redriven, letter);
    }

    private void stored(Backlog backlog, LentLane lane, Delivery delivery, DeadLetter letter) {
        if (backlog.unsure == delivery) {
            backlog.unsure = null;
        }
        if (!backlog.parked) {
            shelf.note(backlog, letter);
        }
        desk.setup.observers().tell(observer -> observer.onDeadLetter(letter));
        lane.stored(delivery);
    }

    private DeadLetter letterOf(Delivery delivery) {
        Optional<Failure> failure = Optional.ofNullable(delivery.failure());
        return new DeadLetter(
                desk.name,
                delivery.event(),
                failure.map(last -> HandlerErrors.of(desk.name, delivery.event(), last.error())),
                failure.map(Failure::at).orElseGet(desk::now),
                Math.max(0, delivery.allAttempts() - 1),
                0,
                failure.map(Failure::retryable).orElse(true),
                delivery.headers());
    }
}
