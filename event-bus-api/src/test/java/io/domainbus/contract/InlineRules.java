package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.domainbus.BufferFullException;
import io.domainbus.CascadeLimitException;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.InlineHandlerException;
import io.domainbus.ProcessedEventStore;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Inline handlers run at the call. */
abstract class InlineRules extends BusScenario {
    private final List<String> calls = new ArrayList<>();

    InlineRules(BusFixture fixture) {
        super(fixture);
    }

    private Subscription inline(String name, EventHandler<DomainEvent> handler) {
        return bus().subscribeAll(named(name).inline(), event -> {
            calls.add(name + " " + label(event));
            handler.handle(event);
        });
    }

    @Test
    void theyRunOnThePublishersThreadInRegistrationOrderWhateverTheirTypes() {
        List<Thread> threads = new ArrayList<>();
        inline("z", event -> threads.add(Thread.currentThread()));
        bus().subscribe(Placed.class, named("m").inline(), event -> calls.add("m " + label(event)));
        inline("a", event -> {});

        bus().publishAll(events("a1", "a2"));

        assertThat(calls).containsExactly("z a1", "m a1", "a a1", "z a2", "m a2", "a a2");
        assertThat(threads).containsOnly(Thread.currentThread());
    }

    @Test
    void theyRunBeforeAnyQueuedSubscriptionIsOfferedTheEvent() {
        Subscription queued = bus().subscribeAll(probe::handle);
        List<Long> offered = new ArrayList<>();
        inline("check", event -> offered.add(queued.stats().accepted()));

        bus().publishAll(events("a1", "a2"));

        assertThat(offered).containsExactly(0L, 0L);
    }

    @Test
    void allRunOnceDespiteFailuresAndThenThePublisherGetsEveryCause() {
        IOException first = new IOException();
        AssertionError second = new AssertionError();
        Subscription failing = inline("first", event -> {
            throw first;
        });
        inline("second", event -> {
            throw second;
        });
        Subscription sound = inline("third", event -> {});
        bus().subscribeAll(probe::handle);

        InlineHandlerException thrown = catchThrowableOfType(InlineHandlerException.class, () -> publish("a1"));

        idle();
        assertThat(thrown.causes()).containsExactly(first, second);
        assertThat(thrown).hasMessageContaining("first");
        assertThat(calls).containsExactly("first a1", "second a1", "third a1");
        assertThat(probe.completed()).containsExactly("a1");
        assertThat(failing.stats()).isEqualTo(new SubscriptionStats(1, 0, 0, 0, 1, 0, 0));
        assertThat(sound.stats()).isEqualTo(new SubscriptionStats(1, 1, 0, 0, 0, 0, 0));
        assertThat(bus().deadLetters().size()).isZero();
    }

    @Test
    void aFailureFailsTheStageOfAnAsyncCallAndTheRestOfTheBatchStillRuns() {
        inline("stats", probe.fail("a1")::handle);

        assertThat(failureOf(bus().publishAllAsync(events("a1", "a2")))).isInstanceOf(InlineHandlerException.class);

        assertThat(probe.completed()).containsExactly("a2");
    }

    @Test
    void whatTheyPublishJoinsTheEndOfTheBatch() {
        inline("first", new Probe().on("a1", () -> publish("b1"))::handle);
        inline("second", new Probe().on("b1", () -> bus().publishAsync(event("c1")))::handle);
        bus().subscribeAll(probe::handle);

        bus().publishAll(events("a1", "a2"));

        assertThat(calls)
                .containsExactly(
                        "first a1",
                        "second a1",
                        "first a2",
                        "second a2",
                        "first b1",
                        "second b1",
                        "first c1",
                        "second c1");
        idle();
        assertThat(probe.completed()).containsExactly("a1", "a2", "b1", "c1");
    }

    @Test
    void whatTheyPublishIsRefusedWithTheBatch() {
        settings.publishTimeout = Duration.ZERO;
        bus().subscribeAsync(Paid.class, named("full").buffer(bounded(1)), probe.hold("x0")::handleAsync);
        bus().publish(paid("x", 0));
        Subscription audit = bus().subscribeAll(event -> {});
        AtomicReference<CompletionStage<Void>> followUp = new AtomicReference<>();
        inline("reacts", new Probe().on("a1", () -> followUp.set(bus().publishAsync(paid("a", 2))))::handle);

        assertThatExceptionOfType(BufferFullException.class).isThrownBy(() -> publish("a1"));

        assertThat(audit.stats().accepted()).isZero();
        assertThat(followUp.get()).as("only the outer publisher is told").isCompleted();
    }

    @Test
    void aChainOf100FollowUpsIsAllowed() {
        chainOf(100);

        publish("a0");

        assertThat(calls).hasSize(101);
    }

    @Test
    void aDeeperChainIsRefusedAndWhatCameBeforeIsDelivered() {
        chainOf(101);
        bus().subscribeAll(probe::handle);

        InlineHandlerException thrown = catchThrowableOfType(InlineHandlerException.class, () -> publish("a0"));

        assertThat(thrown.causes()).singleElement().isInstanceOf(CascadeLimitException.class);
        publish("b101");
        idle();
        assertThat(probe.completed()).hasSize(102).endsWith("a100", "b101");
    }

    private void chainOf(int followUps) {
        inline("chain", event -> {
            if (event.aggregateVersion() < followUps) {
                bus().publish(placed("a", event.aggregateVersion() + 1));
            }
        });
    }

    @Test
    void aChainThatDoublesAtEachStepIsRefusedBeforeItFillsTheHeap() {
        bus().subscribeAll(named("doubles").inline(), event -> bus().publishAll(List.of(event, event)));

        InlineHandlerException thrown = catchThrowableOfType(InlineHandlerException.class, () -> publish("a0"));

        assertThat(thrown.getCause()).isInstanceOf(CascadeLimitException.class);
    }

    @Test
    void whatTheyPublishToAnotherBusIsThatBussOwnCall() {
        EventBus other = newBus();
        other.subscribeAll(named("other").inline(), probe::handle);
        List<String> seenAtReturn = new ArrayList<>();
        inline("bridge", event -> {
            other.publish(event);
            seenAtReturn.addAll(probe.completed());
        });

        publish("a1");

        assertThat(seenAtReturn).containsExactly("a1");
        assertThat(calls).containsExactly("bridge a1");
    }

    @Test
    void withNoPublisherToTellAFailureIsADeadLetterThatParksLaterEventsUntilItIsRedriven() {
        Subscription stats = inline("stats", probe.fail("a1")::handle);

        await(bus().publishAndSettle(events("a1", "a2", "b1")));
        await(bus().publishAndSettle(events("a3")));

        assertThat(lettered(stats)).containsExactly("a1", "a2", "a3");
        assertThat(stats.stats()).isEqualTo(new SubscriptionStats(4, 1, 0, 3, 0, 0, 0));
        probe.heal();
        await(stats.redrive("a"));
        assertThat(probe.completed()).containsExactly("b1", "a1", "a2", "a3");
        assertThat(lettered(stats)).isEmpty();
    }

    @Test
    void aPlainPublishRunsTheHandlerEvenBehindADeadLetter() {
        inline("stats", probe.fail("a1")::handle);
        await(bus().publishAndSettle(events("a1")));

        publish("a2");

        assertThat(probe.completed()).containsExactly("a2");
    }

    @Test
    void theyCanSkipDuplicates() {
        Subscription stats = bus().subscribeAll(
                        named("stats").inline().deduplicate(ProcessedEventStore.inMemory(10)), probe::handle);
        DomainEvent event = event("a1");

        bus().publishAll(List.of(event, event));

        assertThat(probe.started()).containsExactly("a1");
        assertThat(stats.stats().handled()).isEqualTo(2);
    }

    @Test
    void aClosedOneIsNotCalledEvenForTheRestOfTheBatch() {
        inline("once", event -> bus().subscription("once").orElseThrow().close());

        bus().publishAll(events("a1", "a2"));
        publish("a3");

        assertThat(calls).containsExactly("once a1");
    }

    @Test
    void cancellingWithdrawsWhatWaitsForThemToLearnOfTheirLetters() {
        FlakyQueue queue = new FlakyQueue();
        queue.add(new DeadLetter("stats", event("z1"), Optional.empty(), Instant.EPOCH, 0, 0, true, Map.of()));
        queue.failWhen("backlogs"::equals);
        settings.deadLetters = queue;
        Subscription stats = inline("stats", event -> {});

        bus().publishAndSettle(events("a1")).toCompletableFuture().cancel(false);
        queue.heal();
        idle();

        assertThat(stats.stats()).isEqualTo(new SubscriptionStats(1, 0, 1, 0, 0, 0, 0));
    }
}
