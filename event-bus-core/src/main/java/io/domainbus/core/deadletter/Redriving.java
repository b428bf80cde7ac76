package io.domainbus.core.deadletter;

import static java.util.Objects.requireNonNull;

import io.domainbus.DeadLetter;
import io.domainbus.EventBusException;
import io.domainbus.core.deadletter.Errand.Discard;
import io.domainbus.core.deadletter.Errand.Redrive;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.DurableDeadLetterQueue.Locks;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Text;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Does an aggregate's {@link Errand}. A redrive puts one letter into the lane, removes it from the queue once it has been
 * handled, and so on until a read finds none. The lane's own deliveries wait meanwhile. Discards are made between
 * attempts.
 *
 * <p>In a shared queue all of it happens under the aggregate's lock, since several feeds may give the aggregate to several
 * instances. One that receives its events meanwhile cannot overtake: it parks them for as long as any letter is left.
 */
final class Redriving {
    private static final int PAGE = 100;

    /** What has come of attending to a lane. */
    enum Turn {
        /** There is no errand, or no more. */
        NOT_NEEDED,
        /** A letter is first in the lane. */
        REDRIVING,
        /** Another instance has the lock. */
        LOCKED_OUT
    }

    private final Desk desk;
    private final Ownership ownership;
    private final Storing storing;
    private final @Nullable Locks locks;

    Redriving(Desk desk, Ownership ownership, Storing storing) {
        this.desk = desk;
        this.ownership = ownership;
        this.storing = storing;
        locks = desk.queue instanceof DurableDeadLetterQueue shared ? shared.locks(desk.name) : null;
    }

    /** It throws if a handled letter cannot be removed. Any other error of the queue fails the request that met it. */
    Turn attend(Backlog backlog, LentLane lane) {
        Errand errand = backlog.errand;
        if (errand == null) {
            return Turn.NOT_NEEDED;
        }
        while (!errand.isDone() && !desk.isClosed()) {
            boolean locked = holdsLock(backlog.aggregateId);
            boolean letterStays = concludeLetter(backlog, errand, lane, locked);
            if (!locked) {
                if (!tryLock(backlog, errand) && !errand.isDone()) {
                    return Turn.LOCKED_OUT;
                }
            } else if (!errand.discards.isEmpty()) {
                discard(backlog, errand, lane, errand.discards.remove());
            } else if (letterStays || (errand.redrive != null && startLetter(backlog, errand, errand.redrive, lane))) {
                return Turn.REDRIVING;
            }
        }
        backlog.errand = null;
        unlock(backlog);
        return Turn.NOT_NEEDED;
    }

    /** Settles the letter that is first in the lane, if it is over. Returns whether there is one that is not. */
    private boolean concludeLetter(Backlog backlog, Errand errand, LentLane lane, boolean locked) {
        Delivery first = lane.started();
        DeadLetter letter = first != null ? first.letter() : null;
        if (first == null || letter == null) {
            return false;
        }
        if (first.isRedriven()) {
            desk.queue.remove(desk.name, letter.event().eventId());
            lane.removed(first);
            handled(backlog, requireNonNull(errand.redrive), letter);
        } else if (!locked || errand.discards(letter)) {
            storing.putBack(backlog, lane, first, false); // without the lock, another instance may have run it since
        } else if (first.isExhausted()) {
            storing.putBack(backlog, lane, first, true);
            backlog.passed = letter.position();
            errand.endRedrive(requireNonNull(first.failure()).error());
        } else {
            return true;
        }
        return false;
    }

    private void handled(Backlog backlog, Redrive redrive, DeadLetter letter) {
        redrive.removed = letter.position();
        backlog.heals = 0;
        backlog.hurried = false;
        left(backlog, true);
        redrive.progressed.complete(null);
    }

    /** A letter has left the queue. If it was the first, nothing speaks against redriving the next. */
    private void left(Backlog backlog, boolean wasFirst) {
        backlog.letters = Math.max(0, backlog.letters - 1);
        backlog.healable |= wasFirst && desk.parks() && desk.setup.retry().retries() > 0;
    }

    /** Puts the next letter first in the lane. Returns false, having ended the redrive, if there is none. */
    private boolean startLetter(Backlog backlog, Errand errand, Redrive redrive, LentLane lane) {
        try {
            if (redrive.page.isEmpty()) {
                redrive.page.addAll(readPage(backlog, redrive));
            }
        } catch (Throwable unreadable) {
            desk.report(unreadable);
            errand.endRedrive(unreadable);
            return false;
        }
        DeadLetter next = redrive.page.poll();
        EventBusException obstacle = next != null ? obstacle(backlog, redrive, next) : null;
        if (next == null || obstacle != null) {
            errand.endRedrive(obstacle);
            return false;
        }
        storing.found(backlog, lane, next.event().eventId());
        if (desk.parks()) {
            backlog.first = Hold.First.of(next);
        }
        lane.redrive(next);
        return true;
    }

    private @Nullable EventBusException obstacle(Backlog backlog, Redrive redrive, DeadLetter next) {
        if (next.position() == redrive.removed) {
            backlog.healable = false;
            return new EventBusException("The letter of " + EventNames.describe(next.event())
                    + " was handled but cannot be removed. Does its metadata() return the same id every time?");
        }
        return ownership.isForeign(backlog.aggregateId)
                ? new EventBusException(
                        "Another instance has taken over aggregate '" + Text.line(backlog.aggregateId) + "'")
                : null;
    }

    private List<DeadLetter> readPage(Backlog backlog, Redrive redrive) {
        if (redrive.automatic && !desk.parks()) {
            return readHealable(backlog);
        }
        List<DeadLetter> page = desk.queue.lettersOf(desk.name, backlog.aggregateId, PAGE);
        backlog.letters = page.size() < PAGE ? page.size() : Math.max(backlog.letters, PAGE);
        if (page.isEmpty()) {
            backlog.emptied();
        }
        return page;
    }

    /**
     * Letters that park nothing do not wait for each other. So an automatic redrive leaves out those that are for an
     * operator, and starts after the one at which the last failed, going round.
     */
    private List<DeadLetter> readHealable(Backlog backlog) {
        for (int limit = PAGE; ; limit *= 2) {
            List<DeadLetter> letters = desk.queue.lettersOf(desk.name, backlog.aggregateId, limit);
            List<DeadLetter> healable =
                    letters.stream().filter(DeadLetter::retryable).toList();
            List<DeadLetter> page = healable.stream()
                    .filter(letter -> letter.position() > backlog.passed)
                    .toList();
            if (!page.isEmpty()) {
                return page;
            } else if (letters.size() < limit) {
                backlog.passed = 0;
                backlog.healable = !healable.isEmpty();
                return healable;
            }
        }
    }

    private void discard(Backlog backlog, Errand errand, LentLane lane, Discard discard) {
        errand.forgetPage(); // it may hold the letter, which even a call that throws may have removed
        boolean wasFirst;
        try {
            wasFirst = desk.queue.lettersOf(desk.name, backlog.aggregateId, 1).stream()
                    .anyMatch(letter -> letter.event().eventId().equals(discard.eventId()));
            if (!desk.queue.remove(desk.name, discard.eventId())) {
                discard.done().completeExceptionally(Requests.noSuchLetter(desk, discard.eventId()));
                return;
            }
        } catch (Throwable refusal) {
            desk.report(refusal);
            discard.done().completeExceptionally(refusal);
            return;
        }
        storing.found(backlog, lane, discard.eventId());
        left(backlog, wasFirst);
        CompletionStage<Void> released = wasFirst && desk.parks() ? errand.redrive(false).done : Stages.DONE;
        Stages.whenDone(released, however -> discard.done().complete(null));
    }

    boolean holdsLock(String aggregateId) {
        return locks == null || locks.holds(aggregateId);
    }

    private boolean tryLock(Backlog backlog, Errand errand) {
        errand.forgetPage();
        try {
            return requireNonNull(locks).tryLock(backlog.aggregateId);
        } catch (Throwable refusal) {
            desk.report(refusal);
            errand.fail(refusal);
            return false;
        }
    }

    private void unlock(Backlog backlog) {
        try {
            if (locks != null) {
                locks.unlock(backlog.aggregateId);
            }
        } catch (Throwable lapsesInstead) {
            desk.report(lapsesInstead);
        }
    }

    void close() {
        if (locks != null) {
            locks.close();
        }
    }
}
