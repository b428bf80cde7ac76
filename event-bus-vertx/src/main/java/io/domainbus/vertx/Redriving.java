package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBusException;
import io.domainbus.EventNames;
import io.domainbus.support.Text;
import io.domainbus.vertx.Delivery.Failure;
import io.domainbus.vertx.Delivery.State;
import io.domainbus.vertx.Trouble.Discard;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes a lane through a redrive: read a page of letters, run one, remove it, and so on until a read finds none. The
 * lane's own deliveries wait meanwhile. Discards are made between letters. All of it happens under the aggregate's lock.
 *
 * <p>Another instance that receives the aggregate's events meanwhile cannot overtake: it parks them for as long as any
 * letter is left, and a letter is removed only after it has run.
 */
final class Redriving {
    private static final int PAGE = 100;

    private final Lanes lanes;
    private final Subscriber subscriber;
    private final Locking locking;

    Redriving(Lanes lanes) {
        this.lanes = lanes;
        subscriber = lanes.subscriber;
        locking = new Locking(lanes);
    }

    /** Starts a redrive, or joins the one under way. The caller advances the lane. */
    CompletionStage<Void> begin(Trouble trouble) {
        if (trouble.redrive == null) {
            trouble.redrive = new CompletableFuture<>();
            trouble.removed = -1;
            trouble.stopHealTimer();
            trouble.stopStoreTimer(); // it may be waiting for the very room that this redrive makes
        }
        return trouble.redrive;
    }

    /** Returns the letter that can run, or starts the store call that is due. */
    @Nullable
    Delivery next(Lane lane, Trouble trouble) {
        Delivery current = trouble.redriving;
        if (current != null && (current.canRun() || current.state == State.EXHAUSTED) && !locking.holds(lane)) {
            // Another instance may have run the letter since, so it is left as the queue has it.
            lanes.tally.deadLettered++;
            trouble.redriving = null;
        } else if (current != null) {
            if (current.state == State.REDRIVEN) {
                remove(lane, trouble, current);
            } else if (current.state == State.EXHAUSTED) {
                failAgain(lane, trouble, current);
            }
            return current.canRun() ? current : null;
        }
        if (!trouble.hasRequests()) {
            locking.unlock(lane, trouble);
        } else if (!locking.holds(lane)) {
            trouble.page.clear();
            locking.lock(lane, trouble, failure -> failRequests(trouble, failure));
        } else if (!trouble.discards.isEmpty()) {
            discard(lane, trouble, trouble.discards.remove());
        } else if (trouble.page.isEmpty() || subscriber.engine.feeds.isForeign(lane.aggregateId)) {
            readPage(lane, trouble);
        } else {
            lanes.tally.acceptedDirectly++;
            trouble.redriving = Delivery.redriving(trouble.page.remove());
            lanes.deadLettering.found(lane, trouble.redriving.event.eventId());
        }
        return trouble.redriving;
    }

    void close() {
        locking.close();
    }

    private void failRequests(Trouble trouble, Throwable failure) {
        trouble.discards.forEach(
                discard -> lanes.effects.add(() -> discard.done().completeExceptionally(failure)));
        trouble.discards.clear();
        if (trouble.redrive != null) {
            end(trouble, failure);
        }
    }

    private void readPage(Lane lane, Trouble trouble) {
        lanes.store.ask(
                lane,
                queue -> queue.lettersOf(subscriber.name(), lane.aggregateId, PAGE),
                letters -> {
                    if (letters.isEmpty()) {
                        trouble.unpark();
                        end(trouble, null);
                    } else if (letters.get(0).position() <= trouble.removed) {
                        trouble.healable = false;
                        end(
                                trouble,
                                new EventBusException(
                                        "The letter of "
                                                + EventNames.describe(
                                                        letters.get(0).event())
                                                + " was handled but cannot be removed. Does its metadata() return the same id every time?"));
                    } else if (subscriber.engine.feeds.isForeign(lane.aggregateId)) {
                        end(
                                trouble,
                                new EventBusException("Another instance has taken over aggregate '"
                                        + Text.line(lane.aggregateId) + "'"));
                    } else {
                        trouble.page.clear();
                        trouble.page.addAll(letters);
                        trouble.letters = letters.size() < PAGE ? letters.size() : Math.max(trouble.letters, PAGE);
                    }
                },
                failure -> end(trouble, failure));
    }

    private void remove(Lane lane, Trouble trouble, Delivery delivery) {
        lanes.store.insist(
                lane, delivery.event, queue -> queue.remove(subscriber.name(), delivery.event.eventId()), removed -> {
                    lanes.tally.handled++;
                    trouble.redriving = null;
                    trouble.heals = 0;
                    trouble.removed = requireNonNull(delivery.letter).position();
                    passed(trouble);
                });
    }

    /** The first letter is gone, so the next one read, if any, is what later events are parked behind. */
    private static void passed(Trouble trouble) {
        trouble.letters = Math.max(0, trouble.letters - 1);
        if (trouble.parkedBehind != null && !trouble.page.isEmpty()) {
            trouble.parkedBehind = trouble.page.peek();
        }
    }

    private void failAgain(Lane lane, Trouble trouble, Delivery delivery) {
        Failure failure = requireNonNull(delivery.failure);
        DeadLetter letter = lanes.deadLettering.letterFor(delivery);
        Runnable stop = () -> {
            trouble.redriving = null;
            lanes.deadLettering.parkBehind(trouble, letter, failure);
            lanes.deadLettering.counted(letter);
            end(trouble, failure.error());
        };
        // The letter is stored already; if this write fails, it only keeps its older error.
        lanes.store.ask(lane, queue -> DeadLettering.add(queue, letter), added -> stop.run(), unwritten -> stop.run());
    }

    private void discard(Lane lane, Trouble trouble, Discard discard) {
        CompletableFuture<Void> done = discard.done();
        trouble.page.clear(); // it may hold the letter, which even a call that throws may have removed
        lanes.store.ask(
                lane,
                queue -> removeLetter(queue, lane.aggregateId, discard.eventId()),
                wasFirst -> {
                    if (wasFirst.isEmpty()) {
                        lanes.effects.add(
                                () -> done.completeExceptionally(Requests.noSuchLetter(subscriber, discard.eventId())));
                        return;
                    }
                    lanes.deadLettering.found(lane, discard.eventId());
                    passed(trouble);
                    if (wasFirst.get() && !subscriber.options.continuesAfterDeadLetter()) {
                        trouble.healable |= subscriber.retry.retries() > 0;
                        CompletionStage<Void> released = begin(trouble);
                        lanes.effects.add(() -> Stages.whenDone(released, error -> done.complete(null)));
                    } else {
                        lanes.effects.add(() -> done.complete(null));
                    }
                },
                failure -> lanes.effects.add(() -> done.completeExceptionally(failure)));
    }

    /** Returns whether the letter was its aggregate's first, or nothing if it is not there. */
    private Optional<Boolean> removeLetter(DeadLetterQueue queue, String aggregateId, UUID eventId) {
        boolean first = queue.lettersOf(subscriber.name(), aggregateId, 1).stream()
                .anyMatch(letter -> letter.event().eventId().equals(eventId));
        return queue.remove(subscriber.name(), eventId) ? Optional.of(first) : Optional.empty();
    }

    private void end(Trouble trouble, @Nullable Throwable error) {
        CompletableFuture<Void> redrive = requireNonNull(trouble.redrive);
        trouble.redrive = null;
        trouble.page.clear();
        lanes.effects.add(() -> Stages.end(redrive, error));
    }
}
