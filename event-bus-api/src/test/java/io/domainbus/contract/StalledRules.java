package io.domainbus.contract;

import static io.domainbus.contract.Events.label;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.domainbus.DeadLetterQueue;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A subscription explains the aggregates that are not moving. */
abstract class StalledRules extends QueuedScenario {
    StalledRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void aHealthySubscriptionHasNothingToExplain() {
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 1));

        publish("a1", "b1");
        idle();

        assertThat(mail.stalled(10)).isEmpty();
    }

    @Test
    void backingOff() {
        Subscription mail = subscribe(mail().retry(TOMORROW), probe.fail("a1"));
        Instant start = bus().scheduler().clock().instant();

        publish("a1", "a2", "b1", "a3");

        StalledAggregate stalled = awaitStalled(mail, State.BACKING_OFF, 2);
        assertThat(stalled.attempts()).isEqualTo(1);
        assertThat(stalled.lastError()).map(HandlerError::message).contains("a1 failed");
        assertThat(stalled.since()).isBetween(start.minusSeconds(1), start.plusSeconds(60));
        assertThat(stalled.nextAttempt().orElseThrow()).isCloseTo(start.plus(ofDays(1)), within(ofMinutes(1)));
    }

    @Test
    void deadLetteredWithAnAutomaticRedriveToCome() {
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.fail("a1"));

        publish("a1", "a2", "a3");
        idle();

        StalledAggregate stalled = awaitStalled(mail, State.DEAD_LETTERED, 2);
        assertThat(stalled.attempts()).isEqualTo(3);
        assertThat(stalled.lastError()).map(HandlerError::message).contains("a1 failed");
        assertThat(stalled.nextAttempt()).isPresent();
    }

    @Test
    void deadLetteredUntilAnOperatorActs() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2");

        assertThat(awaitStalled(mail, State.DEAD_LETTERED, 1).nextAttempt()).isEmpty();
    }

    @Test
    void awaitingTheDeadLetterQueueWithThatQueuesError() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen("add"::equals);
        settings.deadLetters = queue;
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));

        publish("a1", "a2");

        eventually(() -> assertThat(queue.refusals()).isGreaterThan(1));
        assertThat(awaitStalled(mail, State.AWAITING_DEAD_LETTER_QUEUE, 1).lastError())
                .map(HandlerError::message)
                .contains("the store is down");
    }

    @Test
    void theOldestComesFirstAndTheLimitHolds() {
        Subscription mail =
                subscribe(mail().retry(TOMORROW.abortIf(e -> e.getMessage().startsWith("a"))), probe);
        probe.fail("c1", "a1", "b1");
        for (String label : List.of("c1", "a1", "b1")) {
            publish(label);
            linger();
        }

        eventually(() ->
                assertThat(mail.stalled(10)).map(StalledAggregate::aggregateId).containsExactly("c", "a", "b"));
        assertThat(mail.stalled(2)).map(StalledAggregate::aggregateId).containsExactly("c", "a");
        assertThatIllegalArgumentException().isThrownBy(() -> mail.stalled(-1));
    }

    @Test
    void aQueuesErrorIsForgottenOnceTheAggregateNoLongerWaitsForIt() {
        settings.deadLetters = DeadLetterQueue.inMemory(1);
        RetryPolicy policy = TOMORROW.abortIf(error -> error.getMessage().startsWith("a0"));
        Subscription mail =
                subscribe(mail().retry(policy), probe.failTimes("a0", 1).fail("a1"));
        publish("a0", "a1");
        awaitStalled(mail, State.AWAITING_DEAD_LETTER_QUEUE, 0);

        await(mail.redrive("a"));

        awaitStalled(mail, State.BACKING_OFF, 0);
    }

    private StalledAggregate awaitStalled(Subscription subscription, State state, long waiting) {
        AtomicReference<List<StalledAggregate>> found = new AtomicReference<>();
        eventually(() -> {
            found.set(subscription.stalled(10));
            assertThat(found.get())
                    .map(each -> tuple(label(each.event()), each.state(), each.waiting()))
                    .containsExactly(tuple("a1", state, waiting));
        });
        return found.get().get(0);
    }
}
