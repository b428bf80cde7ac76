package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Letters can be redriven or discarded, and the aggregate's order holds throughout. */
abstract class RedriveRules extends QueuedScenario {
    RedriveRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void lettersRunInOrderAheadOfAnEventPublishedDuringTheRedrive() {
        probe.hold("a2");
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "b1");

        CompletionStage<Void> redrive = mail.redrive("a");
        awaitStarted(probe, "a2");
        publish("a3");
        probe.releaseAll();

        await(redrive);
        idle();
        assertThat(probe.completed()).containsExactly("b1", "a1", "a2", "a3");
        assertThat(lettered(mail)).isEmpty();
        assertThat(mail.stalled(10)).isEmpty();
    }

    @Test
    void aLetterIsRemovedOnlyAfterItSucceeds() {
        probe.hold("a2");
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "a3");

        CompletionStage<Void> redrive = mail.redrive("a");

        awaitStarted(probe, "a2");
        assertPending(redrive);
        assertThat(lettered(mail)).containsExactly("a2", "a3");
    }

    @Test
    void aLetterThatUsesUpItsRetriesStopsTheRedriveAndTheLettersStay() {
        Subscription mail =
                subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 3).fail("a2"));
        publish("a1", "a2", "a3");
        idle();

        assertThat(failureOf(mail.redrive("a"))).hasMessage("a2 failed");

        publish("a4");
        idle();
        assertThat(probe.started()).containsExactly("a1", "a1", "a1", "a1", "a2", "a2", "a2");
        assertThat(lettered(mail)).containsExactly("a2", "a3", "a4");
        assertThat(letters(mail).get(0).error()).map(HandlerError::message).contains("a2 failed");
    }

    @Test
    void aRedriveThatBeginsWhileANewerEventIsFailingMixesNothingUp() {
        Subscription mail = withDeadLetter(mail().continueAfterDeadLetter(), "a1");
        probe.fail("a2").on("a2", () -> {
            mail.redrive("a");
            try { // gives the store thread time to put the letter in the lane
                bus().scheduler().await(new CompletableFuture<>(), Duration.ofMillis(kind.async ? 0 : 50));
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        });

        publish("a2");
        idle();

        assertThat(probe.started()).startsWith("a1", "a2", "a1");
        assertThat(probe.completed()).containsExactly("a1");
        assertThat(lettered(mail)).containsExactly("a2");
    }

    @Test
    void aFailedRedriveAddsToTheRetryCount() {
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.fail("a1"));
        publish("a1");
        idle();

        failureOf(mail.redrive("a"));

        assertThat(letters(mail)).map(DeadLetter::retryCount).containsExactly(5);
    }

    @Test
    void eachLetterHasTheSubscriptionsRetries() {
        Subscription mail = subscribe(
                mail().retry(QUICKLY),
                probe.failTimes("a1", 3 + 2).failTimes("a2", 2).failTimes("a3", 1));
        publish("a1", "a2", "a3");
        idle();

        await(mail.redrive("a"));

        assertThat(probe.completed()).containsExactly("a1", "a2", "a3");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(6, 3, 0, 3, 0, 0, 2 + 2 + 2 + 1));
    }

    @Test
    void aLetterThatIsBackingOffInARedriveCanBeDiscarded() {
        RetryPolicy policy = TOMORROW.abortIf(error -> probe.started().size() == 1);
        Subscription mail = subscribe(mail().retry(policy), probe.fail("a1"));
        publish("a1", "a2");
        idle();
        CompletionStage<Void> redrive = mail.redrive("a");
        eventually(() -> assertThat(mail.stalled(1))
                .map(StalledAggregate::state)
                .containsExactly(StalledAggregate.State.BACKING_OFF));

        await(mail.discard(idOf(mail, 0)));

        await(redrive);
        assertThat(probe.started()).containsExactly("a1", "a1", "a2");
        assertThat(lettered(mail)).isEmpty();
    }

    @Test
    void aRedriveDoesNotWaitForANewerEventThatIsBackingOff() {
        RetryPolicy policy = TOMORROW.abortIf(error -> error.getMessage().startsWith("a1"));
        Subscription mail = subscribe(
                mail().retry(policy).continueAfterDeadLetter(),
                probe.failTimes("a1", 1).fail("a2"));
        publish("a1", "a2");
        awaitStarted(probe, "a2");

        await(mail.redrive("a"));

        linger();
        assertThat(probe.started()).containsExactly("a1", "a2", "a1");
    }

    @Test
    void redrivesAskedForTogetherRunEachLetterOnce() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2");

        List.of(mail.redrive("a"), mail.redriveAll(), mail.redrive("a")).forEach(this::await);

        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void aBacklogOfThousandsIsRedrivenThroughASmallBuffer() {
        Subscription mail = withDeadLetter(mail().buffer(bounded(2)), "a0");
        bus().publishAll(series("a", 1, 3_000));
        idle();

        await(mail.redrive("a"));

        assertThat(probe.completed()).isEqualTo(labels(series("a", 0, 3_000)));
    }

    @Test
    void anAggregateWithoutLettersIsNoError() {
        Subscription mail = subscribe(mail(), probe);

        await(mail.redrive("a"));
        await(mail.redriveAll());

        assertThat(mail.stats().accepted()).isZero();
    }

    @Test
    void redrivingAllGoesOnPastAFailureAndThenFails() {
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1", "b1", "c1"));
        publish("a1", "b1", "c1", "c2");
        idle();
        probe.heal();
        probe.fail("b1");

        assertThat(failureOf(mail.redriveAll())).hasStackTraceContaining("b1 failed");

        assertThat(probe.completed()).containsExactlyInAnyOrder("a1", "c1", "c2");
        assertThat(lettered(mail)).containsExactly("b1");
    }

    @Test
    void aRedriveKeepsWithinTheConcurrency() {
        probe.hold("b1");
        Subscription mail = withDeadLetter(mail().concurrency(1), "a1");
        publish("b1");
        awaitStarted(probe, "b1");

        CompletionStage<Void> redrive = mail.redrive("a");

        assertPending(redrive);
        assertThat(probe.started()).containsExactly("a1", "b1");
        probe.releaseAll();
        await(redrive);
    }

    @Test
    void discardingTheFirstLetterReleasesThoseBehindIt() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "a3");

        await(mail.discard(idOf(mail, 0)));

        assertThat(probe.completed()).containsExactly("a2", "a3");
        assertThat(lettered(mail)).isEmpty();
    }

    @Test
    void discardingTheOnlyLetterLetsNewEventsRun() {
        Subscription mail = withDeadLetter(mail(), "a1");

        await(mail.discard(idOf(mail, 0)));
        publish("a2");

        awaitCompleted(probe, "a2");
        assertThat(mail.stalled(10)).isEmpty();
    }

    @Test
    void aDiscardSucceedsHoweverTheReleasedLettersFare() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "a3");
        probe.fail("a2");

        await(mail.discard(idOf(mail, 0)));

        assertThat(probe.started()).containsExactly("a1", "a2");
        assertThat(lettered(mail)).containsExactly("a2", "a3");
    }

    @Test
    void discardingAParkedLetterReleasesNothing() {
        Subscription mail = withDeadLetter(mail(), "a1", "a2", "a3");

        await(mail.discard(idOf(mail, 1)));

        assertThat(lettered(mail)).containsExactly("a1", "a3");
        assertThat(probe.completed()).isEmpty();
        assertThat(mail.stalled(10)).map(StalledAggregate::waiting).containsExactly(1L);
    }

    @Test
    void discardingWhatIsNoLetterFails() {
        Subscription mail = withDeadLetter(mail(), "a1");
        UUID unknown = UUID.randomUUID();

        assertThat(failureOf(mail.discard(unknown)))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining(unknown.toString());
    }

    @Test
    void aLetterThatCannotBeRemovedAtOnceIsNotHandledTwice() {
        FlakyQueue queue = new FlakyQueue();
        settings.deadLetters = queue;
        Subscription mail = withDeadLetter(mail(), "a1", "a2");
        queue.failWhen(method -> method.equals("remove") && queue.refusals() == 0);

        await(mail.redrive("a"));

        assertThat(probe.completed()).containsExactly("a1", "a2");
        assertThat(lettered(mail)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a1", "a2"})
    void aLetterThatWasStoredByAWriteThatThrewIsNotHandledTwice(String unanswered) {
        FlakyQueue queue = new FlakyQueue();
        queue.loseAnswersFor(unanswered);
        settings.deadLetters = queue;
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.failTimes("a1", 1));
        publish("a1", "a2");
        eventually(() -> assertThat(lettered(mail)).contains(unanswered));

        await(mail.redrive("a"));
        queue.heal();
        idle();

        assertThat(probe.completed()).containsExactly("a1", "a2");
        assertThat(lettered(mail)).isEmpty();
    }

    @Test
    void aLetterThatWasStoredByAWriteThatThrewStaysDiscarded() {
        FlakyQueue queue = new FlakyQueue();
        queue.loseAnswersFor("a1");
        settings.deadLetters = queue;
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));
        publish("a1", "a2");
        eventually(() -> assertThat(lettered(mail)).contains("a1"));

        await(mail.discard(letters(mail).get(0).event().eventId()));
        queue.heal();
        idle();

        assertThat(probe.completed()).containsExactly("a2");
        assertThat(lettered(mail)).isEmpty();
    }

    @Test
    void aLetterThatWasRemovedByADiscardThatThrewIsNotRunByTheRedriveUnderWay() {
        FlakyQueue queue = new FlakyQueue();
        settings.deadLetters = queue;
        Subscription mail = subscribe(
                mail().retry(RetryPolicy.none()), probe.failTimes("a1", 1).hold("a2"));
        publish("a1", "a2", "a3", "a4");
        idle();
        UUID third = letters(mail).get(2).event().eventId();
        queue.loseAllAnswersFor("a3");

        CompletionStage<Void> redrive = mail.redrive("a");
        awaitStarted(probe, "a2");
        CompletionStage<Void> discard = mail.discard(third);
        // Store calls run in order, so the discard has found its lane once a later request is answered.
        failureOf(mail.discard(UUID.randomUUID()));
        probe.releaseAll();

        assertThat(failureOf(discard)).hasMessageContaining("answer is lost");
        await(redrive);
        assertThat(probe.completed()).containsExactly("a1", "a2", "a4");
    }

    @Test
    void aRedriveThatFailsWithAnErrorOfAnyShapeEndsAndHarmsNothing() {
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.onEach(event -> {
            throw AwkwardError.valueOf(event.aggregateId()).create();
        }));
        Stream.of(AwkwardError.values()).forEach(awkward -> publish(awkward + "1"));
        idle();

        CompletableFuture<Void> redrive = mail.redriveAll().toCompletableFuture();

        eventually(() -> assertThat(redrive.isCompletedExceptionally()).isTrue());
        idle();
    }

    @Test
    void anEventThatMakesUpANewIdAtEachCallIsNotRedrivenForEver() {
        Subscription mail = subscribe(
                mail().retry(RetryPolicy.none()), probe.failTimes("a1", 1).onEach(event -> {
                    assertThat(probe.started()).hasSizeLessThan(100);
                }));
        bus().publish(() -> EventMetadata.of("a", 1));
        idle();

        await(mail.redrive("a").exceptionally(error -> null));

        assertThat(probe.completed()).containsExactly("a1");
    }

    private UUID idOf(Subscription subscription, int letter) {
        return letters(subscription).get(letter).event().eventId();
    }
}
