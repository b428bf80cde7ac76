package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferFullException;
import io.domainbus.DomainEvent;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Back-pressure never deadlocks. */
abstract class BackPressureRules extends QueuedScenario {
    BackPressureRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void oneCallPublishes20000EventsToItsOwnBufferOf4() {
        List<DomainEvent> followUps = series("a", 1, 20_000);
        subscribe(mail().buffer(bounded(4)), probe.on("a0", () -> followUps.forEach(bus()::publish)));

        publish("a0");
        idle();

        assertThat(probe.completed().subList(1, 20_001)).isEqualTo(labels(followUps));
        assertThat(heard.failures).isEmpty();
    }

    @Test
    void twoFullSubscriptionsThatPublishToEachOtherBothFinish() {
        Subscription ping = relay(Placed.class, version -> paid("a", version));
        Subscription pong = relay(Paid.class, version -> placed("b", version));

        bus().publishAll(List.of(placed("b", 0), paid("a", 0)));
        idle();

        assertThat(List.of(ping, pong)).map(each -> each.stats().handled()).containsExactly(255L, 255L);
    }

    @Test
    void aRingOfThreeFullSubscriptionsFinishes() {
        List<Subscription> ring = List.of(
                relay(Placed.class, version -> paid("a", version)),
                relay(Paid.class, version -> shipped("b", version)),
                relay(Shipped.class, version -> placed("c", version)));

        bus().publishAll(List.of(placed("c", 0), paid("a", 0), shipped("b", 0)));
        idle();

        assertThat(ring).map(each -> each.stats().handled()).containsOnly(255L);
    }

    /** Has a buffer of 1, and publishes two events for each one that it gets, seven generations deep. */
    private Subscription relay(Class<? extends DomainEvent> type, IntFunction<DomainEvent> next) {
        return subscribe(type, options(type.getSimpleName()).buffer(bounded(1)), new Probe().onEach(event -> {
                    int generation = (int) event.aggregateVersion() + 1;
                    if (generation <= 7) {
                        bus().publish(next.apply(generation));
                        bus().publish(next.apply(generation));
                    }
                }));
    }

    @Test
    void aSlowSecondStageSlowsTheFirst() {
        Probe first = firstStageOf(stuck(mail().buffer(bounded(1))));

        probe.releaseAll();
        idle();

        assertThat(first.completed()).containsExactly("a1", "a2", "a3");
        assertThat(probe.completed()).containsExactly("x0", "x1", "x2", "x3");
    }

    @Test
    void closingTheSecondStageLetsTheFirstGoOn() {
        Subscription second = stuck(mail().buffer(bounded(1)));
        Probe first = firstStageOf(second);

        second.closeAsync(ofDays(1));

        awaitCompleted(first, "a1", "a2", "a3");
    }

    private Probe firstStageOf(Subscription full) {
        Probe first = new Probe().onEach(event -> bus().publish(placed("x", event.aggregateVersion())));
        subscribe(Paid.class, options("first"), first);
        bus().publishAll(List.of(paid("a", 1), paid("a", 2), paid("a", 3)));
        awaitCompleted(first, "a1");
        linger();
        assertThat(first.started()).containsExactly("a1");
        assertThat(full.stats().accepted()).isEqualTo(2);
        return first;
    }

    @Test
    void anEventLoopUsesTheReserveOf100000AndIsRefusedPastIt() {
        Subscription mail = stuck(mail().buffer(bounded(1)));
        Executor loop = bus().scheduler().loop();

        await(CompletableFuture.runAsync(() -> publish("x1"), loop));
        // In one call, since an aggregate that has been stuck for a second gets only half of the reserve.
        await(CompletableFuture.runAsync(() -> bus().publishAll(Collections.nCopies(99_999, event("x1"))), loop));

        assertThat(failureOf(CompletableFuture.runAsync(() -> publish("x2"), loop)))
                .isInstanceOf(BufferFullException.class)
                .hasMessageContaining("mail");
        assertThat(mail.stats().accepted()).isEqualTo(100_001);
    }

    @Test
    void anOutsidePublisherWaitsUntilTheReserveHasDrainedToo() {
        stuck(mail().buffer(bounded(1)));
        probe.hold("x1");
        await(CompletableFuture.runAsync(() -> publish("x1"), bus().scheduler().loop()));
        CompletionStage<Void> outside = bus().publishAsync(event("a1"));

        probe.release("x0");

        awaitStarted(probe, "x1");
        assertPending(outside);
        probe.releaseAll();
        await(outside);
    }
}
