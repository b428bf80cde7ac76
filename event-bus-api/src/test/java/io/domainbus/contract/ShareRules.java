package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferFullException;
import io.domainbus.DeadLetterQueue;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** An aggregate that is stuck has a share of the buffer and of the letters, and past it holds up only its own events. */
abstract class ShareRules extends QueuedScenario {
    ShareRules(BusFixture fixture) {
        super(fixture);
    }

    /** Publishes an aggregate's events, each once the bus has dealt with the last, until one has to wait. */
    private CompletionStage<Void> publishUntilOneWaits(String aggregateId) {
        for (int version = 1; version < 100; version++) {
            CompletableFuture<Void> call =
                    bus().publishAsync(placed(aggregateId, version)).toCompletableFuture();
            linger();
            if (!call.isDone()) {
                return call;
            }
        }
        throw new AssertionError("No call had to wait");
    }

    @Test
    void oneThatIsBackingOffLeavesTheBufferToTheOthers() {
        Probe audit = new Probe();
        subscribe(options("audit"), audit);
        Subscription mail = subscribe(mail().buffer(bounded(4)).retry(TOMORROW), probe.fail("a1"));
        bus().publishAll(series("a", 1, 4));

        series("b", 1, 50).forEach(bus()::publish);
        CompletionStage<Void> own = bus().publishAsync(event("a5"));
        series("c", 1, 50).forEach(bus()::publish);

        awaitCompleted(probe, "b50", "c50");
        awaitCompleted(audit, "b50", "c50");
        assertThat(own).isNotDone();
        eventually(() -> assertThat(mail.stats().pending()).isEqualTo(4));
    }

    @Test
    void itsRefusalNamesItAndSaysWhatItIsStuckOn() {
        settings.publishTimeout = ofMillis(200);
        subscribe(mail().buffer(bounded(2)).retry(TOMORROW), probe.fail("order-7-1"));

        assertThat(failureOf(publishUntilOneWaits("order-7-")))
                .isInstanceOf(BufferFullException.class)
                .hasMessageContainingAll("share of aggregate 'order-7-'", "'mail'", "backing off", "order-7-1 failed");
    }

    @Test
    void oneThatKeepsFailingFillsNeitherTheLettersNorTheBufferAndLosesNothing() {
        settings.deadLetters = DeadLetterQueue.inMemory(20);
        Subscription mail = subscribe(mail().buffer(bounded(4)).retry(RetryPolicy.none()), probe.fail("a1", "b1"));
        CompletionStage<Void> waiting = publishUntilOneWaits("a");

        publish("b1", "b2");
        series("c", 1, 20).forEach(bus()::publish);

        awaitCompleted(probe, "c20");
        eventually(() -> assertThat(lettered(mail)).containsExactly("a1", "a2", "a3", "a4", "a5", "b1", "b2"));
        assertThat(mail.stalled(1).get(0).lastError().orElseThrow().message())
                .contains("Aggregate 'a' has used its share");
        probe.heal();
        await(mail.redrive("a"));
        await(waiting);
        idle();
        List<String> own = probe.completed().stream()
                .filter(label -> label.startsWith("a"))
                .toList();
        assertThat(own).hasSizeGreaterThan(5).isEqualTo(labels(series("a", 1, own.size())));
    }

    @Test
    void aBatchAsLargeAsTheBufferDoesNotWaitForItsPlace() {
        subscribe(mail().buffer(bounded(4)).retry(TOMORROW), probe.fail("a1"));
        publish("a1");

        await(bus().publishAllAsync(series("b", 1, 10)));

        awaitCompleted(probe, "b10");
    }

    @Test
    void manyThatAreStuckTakeOnePlaceEach() {
        subscribe(mail().buffer(bounded(8)).retry(TOMORROW), probe);
        for (String stuck : List.of("a", "b", "c", "d", "e", "f", "g")) {
            probe.fail(stuck + "1");
            series(stuck, 1, 8).forEach(bus()::publish);
        }

        series("z", 1, 20).forEach(bus()::publish);

        awaitCompleted(probe, "z20");
    }

    @Test
    void theCallsThatWaitForAShareLeaveOthersTheRightToWait() {
        subscribe(mail().buffer(bounded(2)).retry(TOMORROW), probe.fail("a1").hold("b1"));
        publishUntilOneWaits("a");
        bus().publishAllAsync(Collections.nCopies(99_999, event("a9")));
        assertThat(failureOf(bus().publishAsync(event("a9")))).hasMessageContainingAll("'a'", "too many");
        publish("b1");

        CompletionStage<Void> other = bus().publishAsync(event("c1"));

        assertPending(other);
        probe.releaseAll();
        await(other);
    }

    @Test
    void aCallThatWaitsForAShareGoesAheadWhenTheSubscriptionCloses() {
        Subscription mail = subscribe(mail().buffer(bounded(2)).retry(TOMORROW), probe.fail("a1"));
        CompletionStage<Void> waiting = publishUntilOneWaits("a");

        mail.closeAsync(Duration.ofDays(2));

        await(waiting);
    }

    @Test
    void aHandlerThatKeepsFeedingItIsRefusedAndGoesOnWithItsOtherAggregates() {
        settings.deadLetters = DeadLetterQueue.inMemory(10);
        settings.retry = RetryPolicy.none();
        Subscription view = subscribe(Placed.class, options("view").buffer(bounded(4)), probe.fail("a0"));
        Subscription saga = subscribe(
                Paid.class,
                options("saga"),
                new Probe()
                        .onEach(event -> bus().publishAll(Collections.nCopies(
                                (int) event.aggregateVersion(), placed(event.aggregateId(), 1)))));
        publish("a0");
        bus().publishAll(series("a", 1, 4));
        bus().publish(paid("a", 60_000));
        eventually(() -> assertThat(view.stats().accepted()).isEqualTo(60_005));
        publish("c1");
        awaitCompleted(probe, "c1");

        bus().publishAll(List.of(paid("a", 1), paid("b", 1)));

        awaitCompleted(probe, "b1");
        eventually(() -> assertThat(letters(saga)).hasSize(1));
        assertThat(letters(saga).get(0).error().orElseThrow().message()).contains("share of aggregate 'a'");
    }

    @Test
    void aDroppingBufferDropsItsEventsAlone() {
        subscribe(mail().buffer(dropping(2)).retry(TOMORROW), probe.fail("a1"));
        for (String label : List.of("a1", "a2", "a3", "a4", "b1", "a5", "b2")) {
            publish(label);
            linger();
        }

        awaitCompleted(probe, "b1", "b2");
        eventually(() -> assertThat(heard.dropped).containsExactly("a4", "a5"));
    }
}
