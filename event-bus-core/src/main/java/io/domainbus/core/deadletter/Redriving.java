package io.domainbus.core.deadletter;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusClosedException;
import io.domainbus.DeadLetter;
import io.domainbus.EventBusException;
import io.domainbus.core.deadletter.Errand.Discard;
import io.domainbus.core.deadletter.Errand.Redrive;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Does an aggregate's {@link Errand}. A redrive puts one letter into the lane, removes it from the queue once it has been
 * handled, and so on until a read finds none. The lane's own deliveries wait meanwhile. Discards are made between attempts.
 *
 * <p>In a shared queue a letter is run or discarded only under a claim. An instance that receives the aggregate's events
 * meanwhile cannot overtake: it parks them for as long as any letter is left.
 */
final class Redriving {
    /** What has come of attending to a lane. */
    enum Turn {
        /** There is no errand, or it waits for follow-ups. These may be for this very lane, which must park them. */
        NOT_NEEDED,
        /** A letter is first in the lane. */
        REDRIVING,
        /** Another instance has claimed the letter. */
        LOCKED_OUT
    }

    private final Desk desk;
    private final Shelf shelf;
    private final Storing storing;

    Redriving(Desk desk, Shelf shelf, Storing storing) {
        this.desk = desk;
        this.shelf = shelf;
        this.storing = storing;
    }

    /**
     * It throws if a handled letter cannot be removed. Any other error of the queue fails the request that met it.
     *
     * @param refused whether the lane's last write failed, so that a follow-up which cannot be parked may be waiting there
     */
    Turn attend(Backlog backlog, LentLane lane, boolean refused) {
        Errand errand = backlog.errand;
        if (errand == null) {
            return Turn.NOT_NEEDED;
        }
        Turn turn = null;
        while (turn == null && !errand.isDone() && !desk.isClosed()) {
            turn = step(backlog, errand, lane, refused);
        }
        if (turn != null) {
            return turn;
        }
        backlog.errand = null;
        try {
            shelf.release(backlog.aggregateId);
        } catch (Throwable lapsesInstead) {
            desk.report(lapsesInstead);
        }
        return Turn.NOT_NEEDED;
    }

    /** Returns null if there may be more to do at once. */
    private @Nullable Turn step(Backlog backlog, Errand errand, LentLane lane, boolean refused) {
        boolean letterStays = concludeLetter(backlog, errand, lane);
        Redrive redrive = errand.redrive;
        if (redrive != null && redrive.handled != null) {
            return removeHandled(backlog, errand, redrive, refused) ? null : Turn.NOT_NEEDED;
        } else if (!errand.discards.isEmpty() && !(letterStays && shelf.isDurable())) { // an aggregate has one claim
            return discard(backlog, errand, lane) ? null : Turn.LOCKED_OUT;
        } else if (letterStays) {
            return Turn.REDRIVING;
        }
        return redrive != null ? startLetter(backlog, errand, redrive, lane) : null;
    }

    /** Settles the letter that is first in the lane, if it is over. Returns whether there is one that is not. */
    private boolean concludeLetter(Backlog backlog, Errand errand, LentLane lane) {
        Delivery first = lane.started();
        DeadLetter letter = first != null ? first.letter() : null;
        if (first == null || letter == null) {
            return false;
        }
        Redrive redrive = requireNonNull(errand.redrive);
        Settlement finished = redrive.finished;
        if (first.isRedriven() && finished == null) {
            remove(backlog, redrive, letter);
            lane.removed(first);
        } else if (first.isRedriven() && finished != null) {
            redrive.handled = letter;
            lane.removed(first);
            if (!finished.done().isDone()) {
                desk.callAfter(finished.done(), backlog.aggregateId);
            }
        } else if (first.isExhausted() && !errand.discards(letter)) {
            storing.putBack(backlog, lane, first, true);
            backlog.passed = letter.position();
            errand.endRedrive(requireNonNull(first.failure()).error());
        } else if (errand.discards(letter) || !shelf.holdsClaim(backlog.aggregateId)) {
            storing.putBack(backlog, lane, first, false); // without the claim, another instance may have run it since
        } else {
            return true;
        }
        return false;
    }

    /** Returns false while the letter's follow-ups have yet to settle. */
    private boolean removeHandled(Backlog backlog, Errand errand, Redrive redrive, boolean refused) {
        CompletableFuture<Void> followUps = requireNonNull(redrive.finished).done();
        if (followUps.isCompletedExceptionally()) {
            errand.endRedrive(new BusClosedException("A subscription closed before it had handled a follow-up"));
        } else if (followUps.isDone() || refused) {
            remove(backlog, redrive, requireNonNull(redrive.handled));
            redrive.handled = null;
        } else {
            return false;
        }
        return true;
    }

    private void remove(Backlog backlog, Redrive redrive, DeadLetter letter) {
        redrive.removed = shelf.remove(letter) ? letter.position() : -1;
        backlog.heals = 0;
        backlog.hurried = false;
        left(backlog, true);
        redrive.progressed.complete(null);
    }

    /** A letter has left the queue. If it was the first, nothing speaks against redriving the next. */
    private void left(Backlog backlog, boolean wasFirst) {
        backlog.letters = Math.max(0, backlog.letters - 1);
        backlog.healable |= wasFirst && desk.parks() && desk.retries();
    }

    /** Puts the next letter first in the lane. Returns null, having ended the redrive, if there is none. */
    private @Nullable Turn startLetter(Backlog backlog, Errand errand, Redrive redrive, LentLane lane) {
        DeadLetter next;
        try {
            if (redrive.page.isEmpty()) {
                redrive.page.addAll(shelf.next(backlog, redrive.automatic));
            }
            next = redrive.page.poll();
            if (next != null && !shelf.claim(next)) {
                if (!redrive.automatic) {
                    return Turn.LOCKED_OUT;
                }
                next = null;
            }
        } catch (Throwable refusal) {
            desk.report(refusal);
            errand.endRedrive(refusal);
            return null;
        }
        if (next == null || next.position() == redrive.removed) {
            backlog.healable &= next == null;
            errand.endRedrive(next == null ? null : cannotRemove(next));
            return null;
        }
        storing.found(backlog, lane, next.event().eventId());
        if (desk.parks()) {
            boolean healable = backlog.healable;
            shelf.note(backlog, next);
            backlog.healable = healable;
        }
        redrive.finished = shelf.isDurable() ? new Settlement() : null;
        lane.redrive(next, shelf.tenureOf(next), redrive.finished);
        return Turn.REDRIVING;
    }

    private static EventBusException cannotRemove(DeadLetter letter) {
        return new EventBusException("The letter of " + EventNames.describe(letter.event())
                + " was handled but cannot be removed. Does its metadata() return the same id every time?");
    }

    /** Makes the first discard. Returns false if it has to wait for another instance. */
    private boolean discard(Backlog backlog, Errand errand, LentLane lane) {
        errand.forgetPage(); // it may hold the letter, which even a call that throws may have removed
        UUID eventId = errand.discards.element().eventId();
        boolean wasFirst;
        try {
            Optional<DeadLetter> letter = desk.queue.find(desk.name, eventId);
            if (letter.isPresent() && !shelf.claim(letter.get())) {
                return false;
            }
            wasFirst = desk.queue.lettersOf(desk.name, backlog.aggregateId, 1).stream()
                    .anyMatch(first -> first.event().eventId().equals(eventId));
            if (!desk.queue.remove(desk.name, eventId)) {
                errand.discards.remove().done().completeExceptionally(Requests.noSuchLetter(desk, eventId));
                return true;
            }
            desk.setup.log().unthrottled().info("{} has discarded the letter of event {}", desk.setup.log(), eventId);
        } catch (Throwable refusal) {
            desk.report(refusal);
            errand.discards.remove().done().completeExceptionally(refusal);
            return true;
        }
        Discard discard = errand.discards.remove();
        storing.found(backlog, lane, eventId);
        left(backlog, wasFirst);
        CompletionStage<Void> released = wasFirst && desk.parks() ? errand.redrive(false).done : Stages.DONE;
        Stages.whenDone(released, however -> discard.done().complete(null));
        return true;
    }
}
