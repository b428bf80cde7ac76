package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An aggregate's events keep their order, aggregates do not wait for each other, and cause comes before effect. */
abstract class OrderRules extends QueuedScenario {
    OrderRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void anAggregatesEventsAreHandledOneAtATimeAcrossTypes() {
        subscribe(mail(), probe.hold("a1"));
        bus().publishAll(List.of(placed("a", 1), paid("a", 2), shipped("a", 3)));
        awaitStarted(probe, "a1");
        linger();
        assertThat(probe.started()).containsExactly("a1");

        probe.releaseAll();
        idle();

        assertThat(probe.completed()).containsExactly("a1", "a2", "a3");
    }

    @Test
    void aBatchIsAcceptedInListOrderAndNeverSorted() {
        subscribe(mail(), probe);

        bus().publishAll(events("a3", "a1", "a2"));
        idle();

        assertThat(probe.completed()).containsExactly("a3", "a1", "a2");
    }

    @Test
    void orderHoldsAcrossRetries() {
        subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 2).failTimes("a2", 1));

        publish("a1", "a2", "a3");
        idle();

        assertThat(probe.started()).containsExactly("a1", "a1", "a1", "a2", "a2", "a3");
    }

    @Test
    void noCallOvertakesAWaitingOneForTheSameAggregate() {
        Probe audit = new Probe();
        stuck(mail().buffer(bounded(1)));
        subscribe(options("audit"), audit);
        CompletionStage<Void> waitsForRoom = bus().publishAsync(placed("a", 1));

        CompletionStage<Void> needsNoRoom = bus().publishAsync(paid("a", 2));
        bus().publish(paid("b", 1));

        awaitCompleted(audit, "b1");
        assertPending(needsNoRoom);
        probe.releaseAll();
        await(waitsForRoom);
        await(needsNoRoom);
        idle();
        assertThat(audit.completed()).containsExactly("b1", "a1", "a2");
    }

    @Test
    void aHandlersCallDoesNotOvertakeAWaitingOneForTheSameAggregate() {
        Probe trigger = new Probe().onEach(event -> bus().publish(placed("a", 2)));
        stuck(mail().buffer(bounded(1)));
        subscribe(Paid.class, options("trigger"), trigger);
        CompletionStage<Void> waiting = bus().publishAsync(placed("a", 1));

        bus().publish(paid("b", 1));
        awaitStarted(trigger, "b1");
        linger();
        probe.releaseAll();

        await(waiting);
        idle();
        assertThat(probe.started()).containsExactly("x0", "a1", "a2");
    }

    @Test
    void givingUpAWaitingCallRefusesThoseBehindItForThatAggregateAlone() {
        stuck(mail().buffer(bounded(1)));
        CompletionStage<Void> first = bus().publishAsync(event("a1"));
        CompletionStage<Void> behind = bus().publishAllAsync(events("a2", "b1"));
        CompletionStage<Void> behindThat = bus().publishAsync(event("b2"));
        CompletionStage<Void> unrelated = bus().publishAsync(event("c1"));

        first.toCompletableFuture().cancel(false);

        assertThat(failureOf(behind)).isInstanceOf(EventBusException.class);
        assertThat(failureOf(behindThat)).isInstanceOf(EventBusException.class);
        probe.releaseAll();
        await(unrelated);
        idle();
        assertThat(probe.started()).containsExactly("x0", "c1");
    }

    @Test
    void upToConcurrencyAggregatesRunAtOnce() {
        subscribe(mail().concurrency(3), probe.hold("a1", "b1", "c1", "d1"));

        publish("a1", "a2", "b1", "c1", "d1");

        awaitStarted(probe, "a1", "b1", "c1");
        linger();
        assertThat(probe.started()).hasSize(3);
        probe.release("b1");
        awaitStarted(probe, "d1");
    }

    @Test
    void atConcurrencyOneCallsNeverOverlap() {
        stuck(mail().concurrency(1));

        publish("a1");

        linger();
        assertThat(probe.started()).containsExactly("x0");
    }

    @Test
    void aStuckAggregateHoldsUpNoOtherWhateverTheirHashCodes() {
        subscribe(mail().concurrency(2), probe.hold("Aa1"));
        List<DomainEvent> others = Stream.concat(
                        Stream.of("BB"), IntStream.range(0, 200).mapToObj(n -> n + "-"))
                .<DomainEvent>map(id -> placed(id, 1))
                .toList();

        publish("Aa1");
        bus().publishAll(others);

        eventually(() -> assertThat(probe.completed()).containsExactlyInAnyOrderElementsOf(labels(others)));
    }

    @Test
    void aggregatesThatAreBackingOffHoldNoSlot() {
        subscribe(mail().retry(TOMORROW), probe.fail("a1", "b1", "c1", "d1"));

        publish("a1", "a2", "b1", "c1", "d1", "e1", "e2");

        awaitCompleted(probe, "e1", "e2");
        assertThat(probe.started()).doesNotContain("a2");
    }

    @Test
    void aCauseIsAcceptedBeforeWhatAQueuedHandlerMakesOfIt() {
        Probe reacts = new Probe().onEach(cause -> bus().publish(paid(cause.aggregateId(), 2)));
        subscribe(Placed.class, options("reacts"), reacts);

        assertCausesComeFirst();
    }

    @Test
    void aCauseIsAcceptedBeforeWhatAnInlineHandlerMakesOfIt() {
        bus().subscribe(Placed.class, named("reacts").inline(), cause -> bus().publish(paid(cause.aggregateId(), 2)));

        assertCausesComeFirst();
    }

    private void assertCausesComeFirst() {
        subscribe(options("audit").buffer(bounded(8)), probe);

        IntStream.range(0, 200).forEach(n -> publish(n + "-1"));
        idle();

        List<String> audit = probe.completed();
        IntStream.range(0, 200).forEach(n -> assertThat(audit).containsSubsequence(n + "-1", n + "-2"));
    }
}
