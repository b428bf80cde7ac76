package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.BusClosedException;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Closing a subscription stops it receiving, and drains and reports its backlog. */
abstract class SubscriptionCloseRules extends QueuedScenario {
    SubscriptionCloseRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void itStopsReceivingAtOnceAndDrainsItsBacklog() {
        Subscription mail = stuck(mail());
        publish("x1");

        CompletionStage<ShutdownReport> closed = mail.closeAsync(ofDays(1));
        publish("x2");

        assertPending(closed);
        probe.releaseAll();
        assertThat(await(closed).undelivered()).isEmpty();
        assertThat(probe.completed()).containsExactly("x0", "x1");
        assertThat(heard.unrouted).containsExactly("x2");
    }

    @Test
    void aPublisherThatWaitedForItsBufferGoesOnToTheOthers() {
        Probe audit = new Probe();
        Subscription mail = stuck(mail().buffer(bounded(1)));
        subscribe(options("audit"), audit);
        CompletionStage<Void> waiting = bus().publishAsync(event("a1"));

        mail.closeAsync(ofDays(1));

        await(waiting);
        awaitCompleted(audit, "a1");
        assertThat(mail.stats().accepted()).isEqualTo(1);
    }

    @Test
    void onceItHasClosedItsBacklogIsReportedAndNoNewCallStarts() {
        Subscription mail = stuck(mail());
        publish("x1", "x2");

        ShutdownReport report = await(mail.closeAsync(ofMillis(10)));
        probe.releaseAll();

        linger();
        assertThat(undelivered(report)).containsExactly("x0", "x1", "x2");
        assertThat(probe.started()).containsExactly("x0");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(3, 0, 0, 0, 0, 3, 0));
        assertThat(await(mail.closeAsync(ofDays(1)))).isEqualTo(report);
        idle();
    }

    @Test
    void aClosedSubscriptionRefusesRedrivesAndDiscards() {
        Subscription mail = withDeadLetter(mail(), "a1");
        UUID letter = letters(mail).get(0).event().eventId();

        mail.close();

        assertThat(List.of(mail.redrive("a"), mail.redriveAll(), mail.discard(letter)))
                .map(this::failureOf)
                .hasOnlyElementsOfType(BusClosedException.class);
        assertThat(lettered(mail)).containsExactly("a1");
    }

    @Test
    void itsNameIsTakenUntilItHasClosed() {
        Subscription mail = stuck(mail());
        CompletionStage<ShutdownReport> closed = mail.closeAsync(ofDays(1));
        assertThatIllegalArgumentException().isThrownBy(() -> subscribe(mail(), probe));

        probe.releaseAll();
        await(closed);

        assertThat(bus().subscription("mail")).isEmpty();
        Subscription successor = subscribe(mail(), probe);
        mail.close();
        assertThat(bus().subscriptions()).containsExactly(successor);
    }

    @Test
    void aHandlerMayCloseItsOwnSubscription() {
        subscribe(
                mail(),
                probe.on("a1", () -> bus().subscription("mail").orElseThrow().close()));

        bus().publishAll(events("a1", "a2"));

        eventually(() -> assertThat(bus().subscriptions()).isEmpty());
        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void closingTheBusCutsItsGraceShortAndReportsItsBacklogToo() {
        CompletionStage<ShutdownReport> closed = stuck(mail()).closeAsync(ofDays(1));

        assertThat(undelivered(await(bus().closeAsync(Duration.ZERO)))).containsExactly("x0");

        assertThat(undelivered(await(closed))).containsExactly("x0");
    }
}
