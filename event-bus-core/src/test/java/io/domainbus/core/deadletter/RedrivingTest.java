package io.domainbus.core.deadletter;

import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.Events.series;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.FlakyQueue;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.core.OnSteppedTime;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedrivingTest extends OnSteppedTime {
    private final FlakyQueue queue = new FlakyQueue();
    private final EventBus bus = busWith(queue);
    private final Subscription mail = bus.subscribeAsync(
            Placed.class, named("mail").retry(RetryPolicy.fixed(Duration.ZERO, 1)), probe.fail("a1")::handleAsync);

    @ParameterizedTest
    @CsvSource({"redrive, lettersOf", "redriveAll, backlogs", "discard, find", "discard, remove"})
    void aRequestFailsWithTheErrorOfTheQueueAndTheLettersStay(String request, String failing) {
        send(bus, "a1", "a2");
        UUID first = idOf(0);
        probe.heal();
        queue.failWhen(failing::equals);

        CompletionStage<Void> outcome = switch (request) {
            case "redrive" -> mail.redrive("a");
            case "redriveAll" -> mail.redriveAll();
            default -> mail.discard(first);
        };

        assertThat(failureOf(outcome)).hasMessage("the store is down");
        assertThat(queue.size()).isEqualTo(2);
    }

    @Test
    void aRedriveThatFailsEndsEvenIfItsNewErrorCannotBeStored() {
        send(bus, "a1");
        queue.failWhen("add"::equals);

        assertThat(failureOf(mail.redrive("a"))).hasMessage("a1 failed");
    }

    @Test
    void stalledFollowsARedriveFromLetterToLetter() {
        send(bus, "a1", "a2", "a3", "a4");
        probe.heal();
        probe.fail("a2");

        failureOf(mail.redrive("a"));
        assertThat(mail.stalled(10)).singleElement().satisfies(stall -> {
            assertThat(label(stall.event())).isEqualTo("a2");
            assertThat(stall.lastError()).map(HandlerError::message).contains("a2 failed");
            assertThat(stall.waiting()).isEqualTo(2);
        });

        probe.heal();
        await(mail.redrive("a"));
        assertThat(mail.stalled(10)).isEmpty();
    }

    @Test
    void aBacklogOfSeveralPagesKeepsItsCount() {
        bus.publishAll(series("a", 1, 250));
        rest();

        failureOf(mail.redrive("a"));

        assertThat(mail.stalled(1).get(0).waiting()).isEqualTo(249);
    }

    @Test
    void aLetterThatIsDiscardedDuringARedriveDoesNotRun() {
        send(bus, "a1", "a2", "a3");
        probe.hold("a1").heal();
        mail.redrive("a");
        rest();

        CompletionStage<Void> discarded = mail.discard(idOf(1));
        CompletionStage<Void> again = mail.discard(idOf(1));
        rest();
        release(probe, "a1");

        assertThat(probe.completed()).containsExactly("a1", "a3");
        assertThat(discarded).isCompleted();
        assertThat(failureOf(again)).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void anOperatorsRedriveStartsTheWaitForTheAutomaticOneAfresh() {
        send(bus, "a1", "a2");
        time.pass(ofSeconds(20));
        mail.redrive("a");
        rest();
        probe.heal();

        time.pass(ofSeconds(29));
        assertThat(probe.completed()).isEmpty();
        time.pass(ofSeconds(1));
        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void anEventThatTheQueueWillNotParkStillCallsForAnAutomaticRedrive() {
        queue.failWhen("park"::equals);
        send(bus, "a1", "a2");
        probe.heal();

        time.pass(ofSeconds(30));

        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void anEventThatIsBeingParkedTakesNoRoomInADroppingBuffer() {
        Probe lossy = new Probe().fail("b1");
        bus.subscribeAsync(
                Placed.class, named("lossy").buffer(dropping(1)).retry(RetryPolicy.none()), lossy::handleAsync);
        queue.failWhen("park"::equals);

        send(bus, "b1", "b2", "c1");

        assertThat(lossy.completed()).containsExactly("c1");
    }

    @Test
    void itComesBeforeANewerEventInTheRunThatIsUnderWay() {
        Subscription mail = bus().subscribe(
                        Placed.class,
                        named("mail").retry(RetryPolicy.none()).continueAfterDeadLetter(),
                        probe.failTimes("a1", 1)::handle);
        send(bus(), "a1");
        probe.on("x1", () -> mail.redrive("a"));

        bus().publishAll(events("x1", "a2"));
        idle();

        assertThat(probe.completed()).containsExactly("x1", "a1", "a2");
    }

    private UUID idOf(int letter) {
        return queue.list("mail", 10).get(letter).event().eventId();
    }
}
