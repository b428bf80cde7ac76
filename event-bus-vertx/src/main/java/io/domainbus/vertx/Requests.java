package io.domainbus.vertx;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DurableDeadLetterQueue.Request;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Takes redrives and discards to the aggregate's lane, or to the instance that owns it. The methods that return a
 * future take the lanes' lock themselves.
 */
final class Requests {
    private final Lanes lanes;
    private final Subscriber subscriber;
    private final Feeds feeds;
    private final IdentityHashMap<CompletableFuture<Void>, Boolean> unanswered = new IdentityHashMap<>(0);

    Requests(Lanes lanes) {
        this.lanes = lanes;
        subscriber = lanes.subscriber;
        feeds = subscriber.engine.feeds;
    }

    CompletableFuture<Void> redrive(String aggregateId) {
        return take(done -> route(new Request(subscriber.name(), aggregateId, null), done));
    }

    CompletableFuture<Void> redriveAll() {
        return take(done -> lanes.store.ask(
                queue -> queue.backlogs(subscriber.name()),
                backlogs -> {
                    List<CompletableFuture<Void>> each = new ArrayList<>();
                    for (DeadLetterQueue.Backlog backlog : backlogs) {
                        CompletableFuture<Void> one = new CompletableFuture<>();
                        route(
                                new Request(
                                        subscriber.name(),
                                        backlog.first().event().aggregateId(),
                                        null),
                                one);
                        each.add(one);
                    }
                    lanes.effects.add(() -> Stages.pipe(Stages.allOf(each), done));
                },
                failure -> fail(done, failure)));
    }

    CompletableFuture<Void> discard(UUID eventId) {
        return take(done -> lanes.store.ask(
                queue -> queue.find(subscriber.name(), eventId),
                found -> found.ifPresentOrElse(
                        letter -> route(
                                new Request(subscriber.name(), letter.event().aggregateId(), eventId), done),
                        () -> fail(done, noSuchLetter(subscriber, eventId))),
                failure -> fail(done, failure)));
    }

    /** Carries out a request that another instance has passed on. */
    CompletableFuture<Void> carryOut(Request request) {
        return take(done -> toLane(request, done));
    }

    /** Starts an automatic redrive, if it is this instance's to start. */
    void heal(Lane lane) {
        if (!feeds.isForeign(lane.aggregateId)) {
            lanes.redriving.begin(lane.trouble());
        } else if (lane.trouble().diedHere) {
            toOwner(new Request(subscriber.name(), lane.aggregateId, null), new CompletableFuture<>());
        }
        lanes.advance(lane);
    }

    void failAll() {
        unanswered.keySet().forEach(done -> fail(done, subscriber.closedException()));
    }

    static NoSuchElementException noSuchLetter(Subscriber subscriber, UUID eventId) {
        return new NoSuchElementException(subscriber + " has no dead letter for event " + eventId);
    }

    private CompletableFuture<Void> take(Consumer<CompletableFuture<Void>> start) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Stages.whenDone(done, error -> lanes.read(() -> unanswered.remove(done)));
        lanes.update(() -> {
            if (lanes.isClosed()) {
                fail(done, subscriber.closedException());
            } else {
                unanswered.put(done, true);
                start.accept(done);
            }
        });
        return done;
    }

    private void route(Request request, CompletableFuture<Void> done) {
        if (feeds.isForeign(request.aggregateId())) {
            toOwner(request, done);
        } else {
            toLane(request, done);
        }
    }

    private void toLane(Request request, CompletableFuture<Void> done) {
        Lane lane = lanes.open(request.aggregateId());
        if (request.discard() != null) {
            lane.trouble().discards.add(new Trouble.Discard(request.discard(), done));
        } else {
            CompletionStage<Void> redrive = lanes.redriving.begin(lane.trouble());
            lanes.effects.add(() -> Stages.pipe(redrive, done));
        }
        lanes.advance(lane);
    }

    private void toOwner(Request request, CompletableFuture<Void> done) {
        lanes.effects.add(() -> Stages.whenDone(feeds.askOwner(request), error -> {
            lanes.updateIfOpen(() -> lanes.backlogs.recheck(request.aggregateId()));
            Stages.end(done, error);
        }));
    }

    private void fail(CompletableFuture<Void> done, Throwable error) {
        lanes.effects.add(() -> done.completeExceptionally(error));
    }
}
