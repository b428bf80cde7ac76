package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.domainbus.BufferFullException;
import io.domainbus.DomainEvent;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** A bounded buffer slows the publisher and loses nothing, and acceptance is all or nothing. */
abstract class BoundedBufferRules extends QueuedScenario {
    BoundedBufferRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void aSmallBufferLosesNothing() {
        subscribe(mail().buffer(bounded(2)), probe);
        List<DomainEvent> events = series("a", 1, 500);

        events.forEach(bus()::publish);
        idle();

        assertThat(probe.completed()).isEqualTo(labels(events));
    }

    @Test
    void theDefaultBufferIsBoundedAt1024() {
        settings.publishTimeout = Duration.ZERO;
        stuck(mail());

        series("x", 1, 1023).forEach(bus()::publish);

        assertThatExceptionOfType(BufferFullException.class).isThrownBy(() -> publish("x1024"));
    }

    @Test
    void theBussBufferAppliesWhereASubscriptionNamesNone() {
        settings.buffer = bounded(1);
        subscribe(Paid.class, options("roomy").buffer(bounded(2)), new Probe().hold("b1"));
        stuck(mail());

        bus().publish(paid("b", 1));
        bus().publish(paid("b", 2));

        assertPending(bus().publishAsync(event("a1")));
    }

    @Test
    void capacityCountsRunningBackingOffAndQueuedDeliveries() {
        subscribe(mail().buffer(bounded(3)).retry(TOMORROW), probe.fail("a1").hold("b1"));
        publish("a1", "b1", "b2");
        awaitStarted(probe, "a1", "b1");

        CompletionStage<Void> fourth = bus().publishAsync(event("c1"));

        assertPending(fourth);
        probe.releaseAll();
        await(fourth);
    }

    @Test
    void deadLettersTakeNoRoom() {
        Subscription mail = withDeadLetter(mail().buffer(bounded(1)), "a1", "a2", "a3", "b1");

        assertThat(lettered(mail)).containsExactly("a1", "a2", "a3");
        assertThat(probe.completed()).containsExactly("b1");
    }

    @Test
    void publishWaitsForItsTimeoutThenSaysWhichSubscriptionIsStuckOnWhat() {
        settings.publishTimeout = ofMillis(50);
        subscribe(mail().buffer(bounded(1)), probe.hold("order-42-1"));
        publish("order-42-1");
        awaitStarted(probe, "order-42-1");
        long start = bus().scheduler().nanoTime();

        BufferFullException full = catchThrowableOfType(BufferFullException.class, () -> publish("b1"));

        assertThat(full).hasMessageContainingAll("mail", "order-42-");
        assertThat(full.subscription()).isEqualTo("mail");
        assertThat(Duration.ofNanos(bus().scheduler().nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(50));
    }

    @Test
    void waitersAreServedInTurnAlsoWhenALaterOneWouldFit() {
        subscribe(mail().concurrency(1).buffer(bounded(2)), probe.hold("x0"));
        publish("x0");

        bus().publishAllAsync(events("a1", "a2"));
        CompletionStage<Void> wouldFit = bus().publishAsync(event("b1"));
        CompletionStage<Void> last = bus().publishAsync(event("c1"));

        assertPending(wouldFit);
        probe.releaseAll();
        await(last);
        idle();
        assertThat(probe.completed()).containsExactly("x0", "a1", "a2", "b1", "c1");
    }

    @Test
    void atMost100000EventsWaitForRoom() {
        stuck(mail().buffer(bounded(1)));
        CompletionStage<Void> most = bus().publishAllAsync(Collections.nCopies(99_999, event("a1")));
        CompletionStage<Void> last = bus().publishAsync(event("b1"));

        CompletionStage<Void> tooMany = bus().publishAsync(event("c1"));

        assertThat(failureOf(tooMany)).isInstanceOf(BufferFullException.class).hasMessageContaining("mail");
        assertThat(most).isNotDone();
        assertThat(last).isNotDone();
        most.toCompletableFuture().cancel(false);
        assertPending(bus().publishAsync(event("d1")));
    }

    @Test
    void aRefusedCallReachesNoQueuedSubscriptionThoughItsInlineHandlersHaveRun() {
        settings.publishTimeout = ofMillis(10);
        Subscription before = subscribe(options("before"), new Probe());
        Subscription mail = stuck(mail().buffer(bounded(2)));
        Subscription after = subscribe(options("after").buffer(sliding(1)), new Probe());
        Probe inline = new Probe();
        bus().subscribeAll(named("inline").inline(), inline::handle);

        assertThatExceptionOfType(BufferFullException.class).isThrownBy(() -> bus().publishAll(events("a1", "b1")));
        assertThat(failureOf(bus().publishAllAsync(events("c1", "d1")))).isInstanceOf(BufferFullException.class);

        probe.releaseAll();
        idle();
        assertThat(List.of(before, mail, after))
                .map(each -> each.stats().accepted())
                .containsExactly(1L, 1L, 0L);
        assertThat(inline.completed()).containsExactly("a1", "b1", "c1", "d1");
    }

    @Test
    void aBatchNeedsRoomOnlyForTheEventsThatTheSubscriptionReceives() {
        settings.publishTimeout = Duration.ZERO;
        Subscription mail = stuck(mail().buffer(bounded(2)));

        bus().publishAll(List.of(paid("a", 1), placed("a", 2), shipped("a", 3)));

        assertThat(mail.stats().accepted()).isEqualTo(2);
    }

    @Test
    void aBatchLargerThanTheBufferIsAcceptedWholeOnceTheBufferIsEmpty() {
        Subscription mail = stuck(mail().buffer(bounded(4)));
        probe.hold("a1");

        CompletionStage<Void> large = bus().publishAllAsync(series("a", 1, 10));
        assertPending(large);
        assertThat(mail.stats().accepted()).isEqualTo(1);
        probe.release("x0");

        await(large);
        assertThat(mail.stats().accepted()).isEqualTo(11);
    }

    @Test
    void aWaitingBatchIsUnaffectedByLaterChangesToTheCallersList() {
        stuck(mail().buffer(bounded(1)));
        List<DomainEvent> reused = new ArrayList<>(events("a1", "a2"));
        CompletionStage<Void> accepted = bus().publishAllAsync(reused);

        reused.clear();
        probe.releaseAll();

        await(accepted);
        awaitCompleted(probe, "a1", "a2");
    }

    @Test
    void aCallerCannotAlterTheStageOfAnotherCall() {
        subscribe(mail(), probe);

        bus().publishAsync(event("a1")).toCompletableFuture().obtrudeException(new IllegalStateException());

        assertThat(bus().publishAsync(event("a2"))).isCompleted();
    }
}
