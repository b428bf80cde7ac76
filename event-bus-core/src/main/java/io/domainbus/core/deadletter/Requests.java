package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.core.support.Stages;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes an operator's redrives and discards to the aggregate's errand. Called from any thread. */
final class Requests {
    private final Desk desk;
    private final Shelf shelf;
    private final Backlogs backlogs;
    private final Set<CompletableFuture<Void>> unanswered = ConcurrentHashMap.newKeySet();

    Requests(Desk desk, Shelf shelf, Backlogs backlogs) {
        this.desk = desk;
        this.shelf = shelf;
        this.backlogs = backlogs;
    }

    CompletableFuture<Void> redrive(String aggregateId) {
        CompletableFuture<Void> answer = answer(() -> errand(aggregateId).redrive(false).done);
        desk.call(aggregateId); // at once, so that no newer event starts meanwhile
        return answer;
    }

    CompletableFuture<Void> redriveAll() {
        return answer(() -> new Sweep(shelf.aggregates()).goOn());
    }

    CompletableFuture<Void> discard(UUID eventId) {
        return answer(() -> {
            DeadLetter letter = desk.queue.find(desk.name, eventId).orElse(null);
            if (letter == null) {
                return CompletableFuture.failedFuture(noSuchLetter(desk, eventId));
            }
            Errand.Discard discard = new Errand.Discard(eventId, new CompletableFuture<>());
            errand(letter.event().aggregateId()).discards.add(discard);
            return discard.done();
        });
    }

    void failAll() {
        unanswered.forEach(answer -> answer.completeExceptionally(desk.setup.closedException()));
    }

    static NoSuchElementException noSuchLetter(Desk desk, UUID eventId) {
        return new NoSuchElementException(desk.setup.log() + " has no dead letter for event " + eventId);
    }

    private Errand errand(String aggregateId) {
        desk.call(aggregateId);
        return backlogs.open(aggregateId).errand();
    }

    /** Starts the work on the store thread. The answer is its outcome, unless the subscription closes first. */
    @SuppressWarnings("CollectionUndefinedEquality") // futures are equal only to themselves
    private CompletableFuture<Void> answer(Supplier<CompletionStage<Void>> work) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        unanswered.add(answer);
        Stages.whenDone(answer, error -> unanswered.remove(answer));
        desk.run(() -> {
            try {
                Stages.pipe(work.get(), answer);
            } catch (Throwable refusal) {
                desk.report(refusal);
                answer.completeExceptionally(refusal);
            }
        });
        if (desk.isClosed()) {
            failAll();
        }
        return answer;
    }

    /** Redrives every aggregate. Those of a durable queue go a few at a time, since each brings a letter into memory. */
    private final class Sweep {
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private final int mostAtOnce = shelf.isDurable() ? shelf.plan().mostAtOnce() : Integer.MAX_VALUE;
        private Iterator<String> aggregates;
        private int running;
        private @Nullable Throwable firstError;

        Sweep(Iterator<String> aggregates) {
            this.aggregates = aggregates;
        }

        CompletableFuture<Void> goOn() {
            try {
                for (; running < mostAtOnce && aggregates.hasNext(); running++) {
                    Stages.whenDone(
                            errand(aggregates.next()).redrive(false).done, error -> desk.run(() -> ended(error)));
                }
            } catch (Throwable unreadable) {
                aggregates = Collections.emptyIterator();
                firstError = unreadable;
            }
            if (running == 0) {
                Stages.end(done, firstError);
            }
            return done;
        }

        private void ended(@Nullable Throwable error) {
            running--;
            firstError = firstError != null ? firstError : error;
            var unused = goOn();
        }
    }
}
