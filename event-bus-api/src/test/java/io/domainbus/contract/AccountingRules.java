package io.domainbus.contract;

import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Nothing vanishes. */
abstract class AccountingRules extends QueuedScenario {
    AccountingRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void everyDeliveryIsCountedOnceByWhatBecameOfIt() {
        Subscription mail = subscribe(
                mail().buffer(dropping(2)).retry(QUICKLY), probe.fail("b1").hold("c1"));
        publish("a1", "b1");
        idle();
        publish("b2");
        idle();
        publish("c1");
        awaitStarted(probe, "c1");

        publish("c2", "c3", "c4");

        eventually(() -> assertThat(mail.stats()).isEqualTo(new SubscriptionStats(7, 1, 1, 2, 0, 3, 2)));
        assertThat(undelivered(await(mail.closeAsync(Duration.ZERO))))
                .containsExactlyInAnyOrder("b1", "b2", "c1", "c2", "c3");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(7, 1, 1, 2, 0, 3, 2));
    }

    @Test
    void aRedrivenLetterIsAcceptedAgainWhenItsTurnComes() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2");

        await(mail.redrive("a"));

        assertThat(mail.stats())
                .returns(4L, SubscriptionStats::accepted)
                .returns(2L, SubscriptionStats::handled)
                .returns(2L, SubscriptionStats::deadLettered)
                .returns(0L, SubscriptionStats::pending);
    }

    @Test
    void aLetterWhoseTurnNeverComesIsNotAcceptedAgain() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2");
        probe.fail("a1");

        failureOf(mail.redrive("a"));

        assertThat(mail.stats())
                .returns(3L, SubscriptionStats::accepted)
                .returns(3L, SubscriptionStats::deadLettered)
                .returns(0L, SubscriptionStats::pending);
    }

    @Test
    void anIdleBusSaysSo() {
        Subscription mail = subscribe(mail(), probe);

        idle();

        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(0, 0, 0, 0, 0, 0, 0));
        assertThat(mail.oldestPendingAge()).isZero();
    }

    @Test
    void theBusIsNotIdleUntilFollowUpsAndTheirRetriesAreDone() {
        Probe second = new Probe().failTimes("b1", 2);
        subscribe(Paid.class, options("second").retry(QUICKLY), second);
        probe.on("x1", () -> bus().publish(paid("b", 1)));
        stuck(mail());
        publish("x1");

        CompletionStage<List<String>> doneWhenIdle = bus().whenIdle().thenApply(idle -> second.completed());
        assertPending(doneWhenIdle);
        probe.releaseAll();

        assertThat(await(doneWhenIdle)).containsExactly("b1");
    }

    @Test
    void theBusIsNotIdleDuringARedrive() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "a3");

        mail.redrive("a");
        idle();

        assertThat(probe.completed()).containsExactly("a1", "a2", "a3");
    }

    @Test
    void theOldestPendingEventsAgeCountsFromWhenItOccurred() {
        Subscription mail = stuck(mail());
        Clock yesterday = Clock.offset(bus().scheduler().clock(), ofDays(-1));
        probe.hold("a1");
        bus().publish(new Placed(EventMetadata.of("a", 1, yesterday), "teapot"));
        probe.release("x0");

        eventually(() -> assertThat(mail.oldestPendingAge())
                .isBetween(ofDays(1), ofDays(1).plusHours(1)));

        probe.releaseAll();
        idle();
        assertThat(mail.oldestPendingAge()).isZero();
    }
}
