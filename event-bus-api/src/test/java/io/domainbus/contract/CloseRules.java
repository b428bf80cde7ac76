package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.shipped;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.domainbus.BusClosedException;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.Undelivered;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Shipped;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Closing the bus drains it, and reports what is left. */
abstract class CloseRules extends QueuedScenario {
    CloseRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void closeReturnsOnceTheBacklogAndItsRetriesAreHandled() {
        subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 2));
        bus().publishAll(series("a", 1, 100));

        bus().close();

        assertThat(probe.completed()).hasSize(100);
        assertThat(bus().subscriptions()).isEmpty();
    }

    @Test
    void outsidePublishersAndNewSubscriptionsAreRefusedFromTheStart() {
        Probe inline = new Probe();
        stuck(mail());
        bus().subscribeAll(named("inline").inline(), inline::handle);

        CompletionStage<ShutdownReport> closed = bus().closeAsync(ofDays(1));

        assertRefusesOutsiders();
        probe.releaseAll();
        assertThat(await(closed).undelivered()).isEmpty();
        assertRefusesOutsiders();
        assertThat(inline.started()).isEmpty();
        assertThat(probe.started()).containsExactly("x0");
    }

    private void assertRefusesOutsiders() {
        assertThatExceptionOfType(BusClosedException.class).isThrownBy(() -> publish("a1"));
        assertThatExceptionOfType(BusClosedException.class).isThrownBy(() -> bus().subscribeAll(probe::handle));
        assertThat(failureOf(bus().publishAsync(event("a1")))).isInstanceOf(BusClosedException.class);
        assertThat(failureOf(bus().publishAndSettle(events("a1")))).isInstanceOf(BusClosedException.class);
    }

    @Test
    void anEventThatNobodySubscribesToIsRefusedToo() {
        bus().close();

        assertRefusesOutsiders();
    }

    @Test
    void waitingPublishersAreRefusedToo() {
        stuck(mail().buffer(bounded(1)));
        CompletionStage<Void> waiting = bus().publishAsync(event("a1"));

        bus().closeAsync(ofDays(1));

        assertThat(failureOf(waiting)).isInstanceOf(BusClosedException.class);
    }

    @Test
    void anIdleSubscriptionStaysOpenForFollowUpEvents() {
        Probe second = new Probe();
        subscribe(Paid.class, options("second"), second);
        bus().subscribe(Shipped.class, named("between").inline(), event -> bus().publish(paid("a", 2)));
        probe.on("x1", () -> bus().publish(shipped("a", 1)));
        stuck(mail());
        publish("x1");

        CompletionStage<ShutdownReport> closed = bus().closeAsync(ofDays(1));
        assertPending(closed);
        probe.releaseAll();

        assertThat(await(closed).undelivered()).isEmpty();
        assertThat(second.completed()).containsExactly("a2");
    }

    @Test
    void whenTheGraceEndsTheRestIsReportedWithEachAggregateInOrder() {
        RetryPolicy policy = TOMORROW.abortIf(error -> error.getMessage().startsWith("a"));
        Subscription mail =
                subscribe(mail().retry(policy), probe.fail("a1", "b1").hold("c1"));
        publish("a1", "a2", "b1", "b2");
        eventually(() -> assertThat(lettered(mail)).hasSize(2));
        publish("c1", "c2");
        awaitStarted(probe, "b1", "c1");
        publish("a3", "b3");

        ShutdownReport report = await(bus().closeAsync(ofMillis(10)));

        assertThat(report.undelivered()).map(Undelivered::subscription).containsOnly("mail");
        assertThat(undelivered(report))
                .hasSize(8)
                .containsSubsequence("a1", "a2", "a3")
                .containsSubsequence("b1", "b2", "b3")
                .containsSubsequence("c1", "c2");
    }

    @Test
    void inMemoryLettersOfASubscriptionThatClosedEarlierAreReported() {
        await(withDeadLetter(mail(), "a1").closeAsync(ofDays(1)));

        assertThat(undelivered(await(bus().closeAsync(ofDays(1))))).containsExactly("a1");
    }

    @Test
    void aLetterThatIsBeingRedrivenIsReportedOnceAndItsStageFails() {
        probe.hold("a2");
        CompletionStage<Void> redrive = withDeadLetter(mail(), "a1", "a2", "a3").redrive("a");
        awaitStarted(probe, "a2");

        assertThat(undelivered(await(bus().closeAsync(Duration.ZERO)))).containsExactly("a2", "a3");

        assertThat(failureOf(redrive)).isInstanceOf(BusClosedException.class);
    }

    @Test
    void aDeliveryThatTheDeadLetterQueueWillNotTakeIsReported() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen("add"::equals);
        settings.deadLetters = queue;
        subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));
        publish("a1", "a2");
        eventually(() -> assertThat(queue.refusals()).isPositive());

        assertThat(undelivered(await(bus().closeAsync(Duration.ZERO)))).containsExactly("a1", "a2");
    }

    @Test
    void aLaterCloseGetsTheSameReportAndMayShortenTheGrace() {
        stuck(mail());
        CompletionStage<ShutdownReport> patient = bus().closeAsync(ofDays(1));
        CompletionStage<Void> idle = bus().whenIdle();

        ShutdownReport report = await(bus().closeAsync(Duration.ZERO));

        bus().close();
        assertThat(undelivered(report)).containsExactly("x0");
        assertThat(await(patient)).isEqualTo(report);
        assertThat(await(bus().closeAsync(ofDays(1)))).isEqualTo(report);
        eventually(() -> assertThat(idle).isDone());
    }

    @Test
    void inAHandlerCloseOnlyStartsTheShutdown() {
        subscribe(mail(), probe.on("a1", () -> bus().close()));

        bus().publishAll(events("a1", "a2"));

        awaitCompleted(probe, "a1", "a2");
        assertRefusesOutsiders();
    }

    @Test
    void inAnInlineHandlerCloseOnlyStartsTheShutdown() {
        stuck(mail());
        bus().subscribe(Paid.class, named("closes").inline(), event -> bus().close());

        bus().publishAsync(paid("a", 1));

        assertRefusesOutsiders();
        assertPending(bus().closeAsync(ofDays(1)));
    }

    @Test
    void onAnEventLoopCloseOnlyStartsTheShutdown() {
        stuck(mail());

        await(CompletableFuture.runAsync(bus()::close, bus().scheduler().loop()));

        assertRefusesOutsiders();
        assertPending(bus().closeAsync(ofDays(1)));
    }
}
