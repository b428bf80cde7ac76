package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.domainbus.BufferFullException;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What happens when, to the millisecond and over hours. Time must stand still but for {@link BusFixture#pass}, which
 * returns only when all the work that fell due is done or stuck.
 */
public abstract class TimingContract extends QueuedScenario {
    private static final RetryPolicy ONCE_AT_ONCE = RetryPolicy.fixed(Duration.ZERO, 1);

    protected TimingContract(BusFixture fixture) {
        super(fixture);
    }

    /** Checks that the value changes after this delay, and no sooner. */
    private void assertChangesAfter(Duration delay, Supplier<?> value) {
        fixture.pass(delay.minusMillis(1));
        Object before = value.get();
        fixture.pass(ofMillis(1));
        assertThat(value.get()).as("after %s", delay).isNotEqualTo(before);
    }

    @Test
    void theDefaultIsThreeRetriesAfter100And200And400Milliseconds() {
        Subscription mail = subscribe(mail(), probe.fail("a1"));

        publish("a1");

        Stream.of(100, 200, 400).forEach(millis -> assertChangesAfter(ofMillis(millis), probe::started));
        assertThat(letters(mail)).map(DeadLetter::retryCount).containsExactly(3);
        assertThat(heard.retryDelays).map(Duration::toMillis).containsExactly(100L, 200L, 400L);
    }

    @Test
    void aCallWaits30SecondsForRoomAndItsRefusalRefusesThoseBehindIt() {
        stuck(mail().buffer(bounded(1)));
        CompletableFuture<Void> first = bus().publishAsync(event("a1")).toCompletableFuture();
        fixture.pass(ofSeconds(20));
        CompletionStage<Void> behind = bus().publishAsync(event("a2"));
        CompletableFuture<Void> unrelated = bus().publishAsync(event("b1")).toCompletableFuture();

        assertChangesAfter(ofSeconds(10), first::isDone);

        assertThat(behind).isCompletedExceptionally();
        assertChangesAfter(ofSeconds(20), unrelated::isDone);
        assertThat(failureOf(first)).isInstanceOf(BufferFullException.class);
    }

    @Test
    void eachAttemptGetsTheWholeTimeout() {
        subscribe(mail().attemptTimeout(ofSeconds(10)).retry(RetryPolicy.none()), probe.hold("a1", "a2"));
        publish("a1", "a2");
        fixture.pass(ofSeconds(9));

        probe.release("a1");
        fixture.pass(ofMillis(9_999));

        assertThat(heard.failures).isEmpty();
        fixture.pass(ofSeconds(1));
        assertThat(heard.failures).singleElement().isInstanceOf(TimeoutException.class);
    }

    @Test
    void anAggregateIsRedrivenAfter30SecondsDoublingToAnHour() {
        Subscription mail = subscribe(mail().retry(ONCE_AT_ONCE), probe.fail("a1"));
        publish("a1", "a2");

        Stream.of(30, 60, 120, 240, 480, 960, 1_920, 3_600, 3_600)
                .forEach(seconds -> assertChangesAfter(ofSeconds(seconds), probe::started));

        assertThat(probe.started()).hasSize(2 + 2 * 9);
        assertThat(mail.stalled(1).get(0).nextAttempt().orElseThrow())
                .isCloseTo(bus().scheduler().clock().instant().plus(ofHours(1)), within(ofSeconds(1)));
        probe.heal();
        fixture.pass(ofHours(1));
        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void anAggregateThatHealedStartsAt30SecondsAgain() {
        subscribe(mail().retry(ONCE_AT_ONCE), probe.failTimes("a1", 4).fail("a3"));
        publish("a1", "a2");
        fixture.pass(ofHours(1));

        publish("a3", "a4");

        assertChangesAfter(ofSeconds(30), probe::started);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLetterWithNothingBehindItIsRedrivenToo(boolean parks) {
        SubscriptionOptions options = mail().retry(ONCE_AT_ONCE);
        Subscription mail = subscribe(parks ? options : options.continueAfterDeadLetter(), probe.failTimes("a1", 2));
        publish("a1");

        assertChangesAfter(ofSeconds(30), probe::completed);

        assertThat(letters(mail)).isEmpty();
    }

    @Test
    void aServiceThatIsStillDownGetsOnlyProbesAndOnceOneSucceedsTheRestFollow() {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicInteger calls = new AtomicInteger();
        Subscription mail = subscribe(mail().retry(ONCE_AT_ONCE), probe.onEach(event -> {
            calls.incrementAndGet();
            if (down.get()) {
                throw new IOException("503");
            }
        }));
        IntStream.range(0, 1_000).forEach(n -> publish(n + "-1"));
        fixture.pass(ofSeconds(1));
        assertThat(letters(mail)).hasSize(1_000);

        calls.set(0);
        fixture.pass(ofMinutes(5));
        assertThat(calls.get()).as("two attempts a second").isBetween(100, 2 * 300);

        down.set(false);
        fixture.pass(ofSeconds(1));
        assertThat(probe.completed()).hasSize(1_000);
    }

    @Test
    void oneSuccessBringsForwardThoseWhoseTurnIsFarOff() {
        subscribe(mail().retry(ONCE_AT_ONCE), probe.fail("a1", "b1", "c1"));
        publish("a1", "b1");
        fixture.pass(ofHours(2));
        publish("c1");
        fixture.pass(ofSeconds(1));

        probe.heal();
        fixture.pass(ofSeconds(30));

        assertThat(probe.completed()).containsExactlyInAnyOrder("a1", "b1", "c1");
    }

    @Test
    void hopelessLettersNeitherDelayAFreshOneNorAreTriedAtEachSuccess() {
        String[] hopeless = IntStream.range(0, 50).mapToObj(n -> n + "-1").toArray(String[]::new);
        subscribe(mail().retry(ONCE_AT_ONCE), probe.fail(hopeless));
        publish(hopeless);
        fixture.pass(ofMinutes(70));
        int before = probe.started().size();

        for (int n = 1; n <= 20; n++) {
            probe.failTimes("a" + n, 2);
            publish("a" + n);
            fixture.pass(ofSeconds(32));
            assertThat(probe.completed()).hasSize(n);
        }

        assertThat(probe.started().size() - before - 20 * 3)
                .as("attempts at the hopeless")
                .isLessThanOrEqualTo(2 * 50);
    }

    @Test
    void whereNothingIsParkedAHopelessLetterOrAnOperatorsDoesNotHoldUpTheOthers() {
        RetryPolicy policy = ONCE_AT_ONCE.abortIf(error -> error.getMessage().startsWith("a1"));
        Subscription mail = subscribe(
                mail().retry(policy).continueAfterDeadLetter(),
                probe.fail("a1", "a2").failTimes("a3", 2));
        publish("a1", "a2", "a3");

        fixture.pass(ofHours(1));

        assertThat(probe.completed()).containsExactly("a3");
        assertThat(probe.started()).containsOnlyOnce("a1");
        assertThat(lettered(mail)).containsExactly("a1", "a2");
    }

    @Test
    void anAggregateWhoseFirstAttemptsOftenFailCatchesUpAfterAnOutage() {
        probe.failTimes("a1", 4);
        IntStream.rangeClosed(1, 25).forEach(n -> probe.failTimes("a" + n * 20, 1));
        subscribe(mail(), probe);
        bus().publishAll(series("a", 1, 500));

        fixture.pass(ofSeconds(35));

        assertThat(probe.completed()).isEqualTo(labels(series("a", 1, 500)));
    }

    @Test
    void aSuccessorLeavesToAnOperatorALetterWhoseErrorGotNoRetry() {
        settings.deadLetters = new FlakyQueue();
        RetryPolicy policy = ONCE_AT_ONCE.abortIf(error -> probe.started().size() == 2);
        Subscription first = subscribe(mail().retry(policy), probe.failTimes("a1", 2));
        publish("a1");
        idle();
        await(first.closeAsync(ofDays(1)));

        subscribe(mail().retry(policy), probe);
        fixture.pass(ofHours(2));

        assertThat(probe.started()).hasSize(2);
    }

    @Test
    void anAggregateThatIsMerelyFarBehindLeavesTheIdleWorkersToTheOthers() {
        subscribe(mail().concurrency(2).buffer(bounded(4)), probe.hold("a1"));
        bus().publishAll(series("a", 1, 4));

        bus().publishAsync(event("b1"));
        fixture.pass(Duration.ZERO);

        assertThat(probe.completed()).containsExactly("b1");
    }

    @Test
    void aSteadyFlowOfHopelessEventsDoesNotStarveLettersThatCouldHeal() {
        subscribe(mail().retry(ONCE_AT_ONCE), probe.failTimes("a1", 4));
        publish("a1");

        for (int second = 0; second < 120; second++) {
            probe.fail("bad-" + second + "-1", "worse-" + second + "-1");
            publish("bad-" + second + "-1", "worse-" + second + "-1");
            bus().publishAll(series("good", second * 10, second * 10 + 9));
            fixture.pass(ofSeconds(1));
        }

        assertThat(probe.completed()).contains("a1");
    }

    @Test
    void anAttemptThatHangsLeavesTheBufferToOtherAggregates() {
        subscribe(mail().concurrency(3).buffer(bounded(4)), probe.hold("a1", "c1"));
        publish("a1", "a2", "c1", "c2"); // neither has a bufferful
        bus().publishAsync(event("b1"));
        fixture.pass(ofMillis(500));
        assertThat(probe.completed()).isEmpty();

        fixture.pass(ofSeconds(2));

        assertThat(probe.completed()).containsExactly("b1");
        publish("a3", "a4");
        fixture.pass(Duration.ZERO);
        CompletionStage<Void> own = bus().publishAsync(event("a5"));
        fixture.pass(ofSeconds(30));
        assertThat(failureOf(own)).hasMessageContainingAll("share of aggregate 'a'", "running for about");
    }

    @Test
    void aSteadyFlowOfParkedEventsDoesNotPutOffTheRedrive() {
        subscribe(mail().retry(ONCE_AT_ONCE), probe.failTimes("a0", 2));
        publish("a0");

        for (DomainEvent event : series("a", 1, 3)) {
            bus().publish(event);
            fixture.pass(ofSeconds(10));
        }

        assertThat(probe.completed()).containsExactly("a0", "a1", "a2", "a3");
    }

    @Test
    void nothingIsRedrivenByItselfWhereThePolicyAllowedNoRetry() {
        subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));
        subscribe(options("aborts").retry(QUICKLY.abortOn(IllegalStateException.class)), probe);

        publish("a1", "a2");
        fixture.pass(ofHours(2));

        assertThat(probe.started()).containsExactly("a1", "a1");
    }

    @Test
    void aClosedSubscriptionsTimersDoNothing() {
        Subscription mail = subscribe(mail().retry(ONCE_AT_ONCE), probe.fail("a1"));
        publish("a1", "a2");
        idle();

        await(mail.closeAsync(ofDays(1)));
        fixture.pass(ofHours(2));

        assertThat(probe.started()).hasSize(2);
    }

    @Test
    void aFailingDeadLetterQueueIsTriedAgainWithBackOff() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen("add"::equals);
        settings.deadLetters = queue;
        subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));
        publish("a1");

        fixture.pass(ofSeconds(10));
        int early = queue.refusals();
        fixture.pass(ofSeconds(10));

        assertThat(early).isBetween(2, 20);
        assertThat(queue.refusals() - early).isLessThan(early);
    }

    @Test
    void aCallThatRunsForSecondsIsExplainedAsRunningLong() {
        Subscription mail = stuck(mail());
        Instant start = bus().scheduler().clock().instant();
        publish("x1", "x2");
        fixture.pass(ofMillis(500));
        assertThat(mail.stalled(10)).isEmpty();

        fixture.pass(ofMinutes(1));

        assertThat(mail.stalled(10)).singleElement().satisfies(stalled -> {
            assertThat(label(stalled.event())).isEqualTo("x0");
            assertThat(stalled.since()).isCloseTo(start, within(ofSeconds(2)));
            assertThat(stalled)
                    .returns(State.RUNNING_LONG, StalledAggregate::state)
                    .returns(1, StalledAggregate::attempts)
                    .returns(2L, StalledAggregate::waiting)
                    .returns(Optional.empty(), StalledAggregate::lastError)
                    .returns(Optional.empty(), StalledAggregate::nextAttempt);
        });
    }

    @Test
    void closeGives30SecondsOfGrace() {
        stuck(mail());

        bus().scheduler().loop().execute(bus()::close);

        assertChangesAfter(ofSeconds(30), () -> bus().subscriptions().size());
    }
}
