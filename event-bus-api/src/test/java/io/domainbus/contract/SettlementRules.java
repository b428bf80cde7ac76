package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.contract.Events.events;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusClosedException;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** {@code publishAndSettle} completes when the caller may forget the events. */
abstract class SettlementRules extends QueuedScenario {
    SettlementRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void itCompletesOnlyWhenEverySubscriptionHasSettledEveryEvent() {
        Probe audit = new Probe();
        subscribe(options("audit"), audit);
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.hold("a2").failTimes("a2", 1));

        CompletionStage<Void> settled = bus().publishAndSettle(events("a1", "a2"));

        awaitCompleted(audit, "a1", "a2");
        assertPending(settled);
        probe.releaseAll();
        await(settled);
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(2, 2, 0, 0, 0, 0, 1));
    }

    @Test
    void aLetterIsSettledOnceItIsStored() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen("add"::equals);
        settings.deadLetters = queue;
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));

        CompletionStage<Void> settled = bus().publishAndSettle(events("a1", "a2"));

        assertPending(settled);
        queue.heal();
        await(settled);
        assertThat(lettered(mail)).containsExactly("a1", "a2");
    }

    @Test
    void aDeliveryThatADroppingBufferRefusesIsSettled() {
        stuck(mail().buffer(dropping(1)));
        publish("x1");

        await(bus().publishAndSettle(events("x2")));

        eventually(() -> assertThat(heard.dropped).containsExactly("x2"));
    }

    @Test
    void aDeliveryThatSlidesOutIsSettled() {
        stuck(mail().buffer(sliding(1)));
        CompletionStage<Void> settled = bus().publishAndSettle(events("x1"));
        assertPending(settled);

        publish("x2");

        await(settled);
    }

    @Test
    void itWaitsForRoomWithoutBlocking() {
        stuck(mail().buffer(bounded(1)));

        CompletionStage<Void> settled = bus().publishAndSettle(events("a1"));

        assertPending(settled);
        probe.releaseAll();
        await(settled);
        assertThat(probe.completed()).containsExactly("x0", "a1");
    }

    @Test
    void itFailsIfATargetClosesFirst() {
        Subscription mail = stuck(mail());
        CompletionStage<Void> settled = bus().publishAndSettle(events("x1"));

        mail.closeAsync(Duration.ZERO);

        assertThat(failureOf(settled)).isInstanceOf(BusClosedException.class).hasMessageContaining("mail");
    }

    @Test
    void itFailsIfATargetClosesWhileItWaitsForThatTargetsBuffer() {
        Subscription mail = stuck(mail().buffer(bounded(1)));
        CompletionStage<Void> settled = bus().publishAndSettle(events("x1"));

        mail.closeAsync(Duration.ZERO);

        assertThat(failureOf(settled)).isInstanceOf(BusClosedException.class);
    }

    @Test
    void itCompletesIfAClosingBusDrainsInTime() {
        stuck(mail());
        CompletionStage<Void> settled = bus().publishAndSettle(events("x1"));

        bus().closeAsync(ofDays(1));
        probe.releaseAll();

        await(settled);
        assertThat(probe.completed()).containsExactly("x0", "x1");
    }

    @Test
    void cancellingWithdrawsWhatHasNotStartedAndFreesItsRoom() {
        Subscription mail = subscribe(mail().buffer(bounded(4)), probe.hold("a1"));
        CompletionStage<Void> settled = bus().publishAndSettle(events("a1", "a2", "a3"));
        publish("a4");
        awaitStarted(probe, "a1");

        settled.toCompletableFuture().cancel(false);

        await(bus().publishAllAsync(events("a5", "a6")));
        probe.releaseAll();
        idle();
        assertThat(probe.completed()).containsExactly("a1", "a4", "a5", "a6");
        eventually(() -> assertThat(heard.dropped).containsExactlyInAnyOrder("a2", "a3"));
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(6, 4, 2, 0, 0, 0, 0));
    }

    @Test
    void cancellingWithdrawsWhatWaitsBehindARetry() {
        Subscription mail = subscribe(mail().retry(TOMORROW), probe.fail("a1"));
        publish("a1");
        CompletionStage<Void> settled = bus().publishAndSettle(events("a2", "b1"));
        awaitCompleted(probe, "b1");

        settled.toCompletableFuture().cancel(false);

        eventually(() -> assertThat(mail.stats().dropped()).isEqualTo(1));
        assertThat(undelivered(await(mail.closeAsync(Duration.ZERO)))).containsExactly("a1");
    }

    @Test
    void cancellingWhileItWaitsForRoomPublishesNothing() {
        Subscription mail = stuck(mail().buffer(bounded(1)));

        bus().publishAndSettle(events("a1")).toCompletableFuture().cancel(false);
        probe.releaseAll();
        publish("b1");
        idle();

        assertThat(probe.started()).containsExactly("x0", "b1");
        assertThat(mail.stats().accepted()).isEqualTo(2);
    }
}
