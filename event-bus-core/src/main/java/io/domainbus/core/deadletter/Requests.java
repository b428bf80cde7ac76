package io.domainbus.core.deadletter;

import io.domainbus.core.support.Stages;
import io.domainbus.spi.DurableDeadLetterQueue.Request;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Takes redrives and discards to the aggregate's errand, or to the instance that owns it. Called from any thread. */
final class Requests {
    private final Desk desk;
    private final Ownership ownership;
    private final Backlogs backlogs;
    private final Set<CompletableFuture<Void>> unanswered = ConcurrentHashMap.newKeySet();

    Requests(Desk desk, Ownership ownership, Backlogs backlogs) {
        this.desk = desk;
        this.ownership = ownership;
        this.backlogs = backlogs;
    }

    CompletableFuture<Void> redrive(String aggregateId) {
        return route(new Request(desk.name, aggregateId, null));
    }

    CompletableFuture<Void> redriveAll() {
        return answer(() -> Stages.allOf(desk.queue.backlogs(desk.name).stream()
                .map(backlog -> redrive(backlog.first().event().aggregateId()))
                .toList()));
    }

    CompletableFuture<Void> discard(UUID eventId) {
        return answer(() -> desk.queue
                .find(desk.name, eventId)
                .map(letter -> route(new Request(desk.name, letter.event().aggregateId(), eventId)))
                .orElseGet(() -> CompletableFuture.failedFuture(noSuchLetter(desk, eventId))));
    }

    CompletableFuture<Void> carryOut(Request request) {
        CompletableFuture<Void> answer = answer(() -> {
            Errand errand = backlogs.open(request.aggregateId()).errand();
            desk.call(request.aggregateId());
            if (request.discard() == null) {
                return errand.redrive(false).done;
            }
            errand.discards.add(new Errand.Discard(request.discard(), new CompletableFuture<>()));
            return errand.discards.getLast().done();
        });
        desk.call(request.aggregateId()); // at once, so that no newer event starts meanwhile
        return answer;
    }

    void failAll() {
        unanswered.forEach(answer -> answer.completeExceptionally(desk.setup.closedException()));
    }

    static NoSuchElementException noSuchLetter(Desk desk, UUID eventId) {
        return new NoSuchElementException(desk.setup.log() + " has no dead letter for event " + eventId);
    }

    private CompletableFuture<Void> route(Request request) {
        if (!ownership.isForeign(request.aggregateId())) {
            return carryOut(request);
        }
        CompletableFuture<Void> answer = answer(() -> ownership.askOwner(request));
        Stages.whenDone(answer, error -> desk.run(() -> backlogs.recheck(request.aggregateId())));
        return answer;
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
}
