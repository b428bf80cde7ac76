package io.domainbus.benchmarks.soak;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Redrives and discards dead letters while the bus runs, with one round of requests at a time for each subscription. */
final class Operator {
    private final EventBus bus;
    private final DeadLetterQueue letters;
    private final Map<String, Actor> actors;
    private final SplittableRandom random;
    private final Findings findings;
    private final Map<String, Round> rounds = new HashMap<>();

    private record Round(CompletableFuture<?> requests, long startedAt) {}

    Operator(
            EventBus bus,
            DeadLetterQueue letters,
            Map<String, Actor> actors,
            SplittableRandom random,
            Findings findings) {
        this.bus = bus;
        this.letters = letters;
        this.actors = actors;
        this.random = random;
        this.findings = findings;
    }

    void act() throws InterruptedException {
        Thread.sleep(random.nextInt(10));
        rounds.values().removeIf(round -> round.requests().isDone());
        rounds.forEach((name, round) -> {
            if (System.nanoTime() - round.startedAt() > findings.patience.toNanos()) {
                findings.violation("Stuck: a redrive or discard in '" + name + "' does not end");
            }
        });
        for (String name : letters.countsBySubscription().keySet()) {
            Actor actor = actors.get(name);
            if (actor == null) { // it has left, and its letters were in its report
                letters.list(name, Integer.MAX_VALUE)
                        .forEach(letter -> letters.remove(name, letter.event().eventId()));
            } else if (!rounds.containsKey(name)) {
                bus.subscription(name).ifPresent(subscription -> attendTo(subscription, actor));
            }
        }
    }

    private void attendTo(Subscription subscription, Actor actor) {
        if (random.nextInt(64) == 0) {
            subscription.stalled(10); // it reads the inbox while others write it
        }
        CompletableFuture<?>[] requests = letters.backlogs(actor.name).stream()
                .map(backlog -> dealWith(backlog.first(), subscription, actor).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new);
        rounds.put(actor.name, new Round(CompletableFuture.allOf(requests), System.nanoTime()));
    }

    private CompletionStage<Void> dealWith(DeadLetter letter, Subscription subscription, Actor actor) {
        Step step = (Step) letter.event();
        if (actor.isPoison(step)) {
            actor.ledger.excuse(step);
            findings.count(Count.DISCARDS);
            return subscription.discard(step.eventId());
        }
        return random.nextInt(8) == 0 ? subscription.redriveAll() : subscription.redrive(step.aggregateId());
    }
}
