package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static java.time.Duration.ofDays;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What has used up its retries is stored, later events are parked, and a failing store loses nothing. */
abstract class DeadLetterRules extends QueuedScenario {
    DeadLetterRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void aLetterHoldsTheEventTheErrorTheTimeAndTheRetryCount() {
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.fail("a1"));
        DomainEvent event = event("a1");
        Clock clock = bus().scheduler().clock();
        Instant before = clock.instant();

        bus().publish(event);
        idle();

        DeadLetter letter = letters(mail).get(0);
        assertThat(letter)
                .returns("mail", DeadLetter::subscription)
                .returns(event, DeadLetter::event)
                .returns(2, DeadLetter::retryCount);
        assertThat(letter.attemptedAt()).isBetween(before, clock.instant());
        assertThat(letter.error().orElseThrow())
                .returns("mail", HandlerError::handlerName)
                .returns("order.placed", HandlerError::eventName)
                .returns(event.eventId(), HandlerError::eventId)
                .returns("java.lang.IllegalStateException", HandlerError::type)
                .returns("a1 failed", HandlerError::message)
                .matches(error -> error.stackTrace().contains("Probe"));
        eventually(() -> assertThat(heard.letters).map(DeadLetter::event).containsExactly(event));
    }

    @Test
    void aParkedAggregatesEventsArePickedOutOfALongRunOfOthers() {
        Subscription mail = withDeadLetter(mail(), "a0");
        List<String> mixed = IntStream.rangeClosed(1, 200)
                .mapToObj(n -> (n % 37 < 2 ? "a" : "b") + n)
                .toList();
        List<String> parked =
                mixed.stream().filter(label -> label.startsWith("a")).toList();

        bus().publishAll(events(mixed.toArray(String[]::new)));
        idle();

        assertThat(probe.completed())
                .isEqualTo(mixed.stream().filter(not(parked::contains)).toList());
        assertThat(lettered(mail)).startsWith("a0").endsWith(parked.toArray(String[]::new));
    }

    @Test
    void anEventIsStoredOnceForEachSubscription() {
        settings.retry = RetryPolicy.none();
        Subscription mail = subscribe(mail(), probe.fail("a1"));
        subscribe(options("audit").continueAfterDeadLetter(), probe);
        DomainEvent event = event("a1");

        bus().publishAll(List.of(event, event));
        idle();

        assertThat(bus().deadLetters().countsBySubscription()).isEqualTo(Map.of("mail", 1L, "audit", 1L));
        assertThat(letters(mail).get(0).error()).isPresent();
    }

    @Test
    void anErrorOfAnyShapeIsStored() {
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.onEach(event -> {
            throw AwkwardError.valueOf(event.aggregateId()).create();
        }));

        Stream.of(AwkwardError.values()).forEach(awkward -> publish(awkward + "1"));
        idle();

        assertThat(letters(mail))
                .hasSize(AwkwardError.values().length)
                .allMatch(each -> each.error().isPresent());
    }

    @Test
    void laterEventsOfThatAggregateAreParkedInThatSubscriptionAlone() {
        Probe audit = new Probe();
        subscribe(options("audit"), audit);

        Subscription mail = withDeadLetter(mail(), "a1", "a2", "b1");
        publish("a3");
        idle();

        assertThat(lettered(mail)).containsExactly("a1", "a2", "a3");
        assertThat(letters(mail)).map(letter -> letter.error().isPresent()).containsExactly(true, false, false);
        eventually(() -> assertThat(heard.letters).hasSize(3));
        assertThat(probe.started()).containsExactlyInAnyOrder("a1", "b1");
        assertThat(audit.completed()).hasSize(4);
    }

    @Test
    void aSubscriptionMayLetLaterEventsPass() {
        Subscription mail = withDeadLetter(mail().continueAfterDeadLetter(), "a1", "a2");

        assertThat(lettered(mail)).containsExactly("a1");
        assertThat(probe.completed()).containsExactly("a2");
        await(mail.redrive("a"));
        assertThat(probe.completed()).containsExactly("a2", "a1");
    }

    @Test
    void lettersOutliveTheirSubscriptionAndParkEventsForItsSuccessor() {
        await(withDeadLetter(mail(), "a1").closeAsync(ofDays(1)));
        assertThat(bus().deadLetters().countsBySubscription()).isEqualTo(Map.of("mail", 1L));

        Subscription successor = subscribe(mail().retry(RetryPolicy.none()), probe);
        publish("a2");
        idle();

        assertThat(lettered(successor)).containsExactly("a1", "a2");
        await(successor.redrive("a"));
        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void whileTheQueueFailsTheDeliveryStaysPendingAndOtherAggregatesGoOn() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen(Set.of("add", "park")::contains);
        settings.deadLetters = queue;
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe.fail("a1"));

        publish("a1", "a2", "b1");

        eventually(() -> assertThat(queue.refusals()).isGreaterThan(1));
        eventually(() -> assertThat(mail.stats()).isEqualTo(new SubscriptionStats(3, 1, 0, 0, 0, 2, 0)));
        queue.heal();
        idle();
        assertThat(lettered(mail)).containsExactly("a1", "a2");
        assertThat(probe.started()).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void aFullQueueTakesTheLetterOnceThereIsRoom() {
        settings.deadLetters = DeadLetterQueue.inMemory(1);
        Subscription mail = withDeadLetter(mail().buffer(bounded(1)), "a1");
        probe.fail("b1");
        publish("b1");
        CompletionStage<Void> waitsForTheBuffer = bus().publishAsync(event("c1"));
        assertPending(waitsForTheBuffer);

        await(mail.redrive("a"));

        await(waitsForTheBuffer);
        assertThat(lettered(mail)).containsExactly("b1");
    }

    @Test
    void aRedriveFreesAnAggregateWhoseOwnLettersFillTheQueue() {
        settings.deadLetters = DeadLetterQueue.inMemory(2);
        Subscription mail = withDeadLetter(mail(), "a1", "a2");
        publish("a3", "a4");
        assertPending(bus().whenIdle());

        await(mail.redrive("a"));
        idle();

        assertThat(probe.completed()).containsExactly("a1", "a2", "a3", "a4");
    }

    @Test
    void aSuccessorThatCannotReadItsLettersAtFirstLetsNothingOvertakeThem() {
        FlakyQueue queue = new FlakyQueue();
        settings.deadLetters = queue;
        await(withDeadLetter(mail(), "a1").closeAsync(ofDays(1)));
        queue.failWhen("backlogs"::equals);

        Subscription successor = subscribe(mail(), probe);
        publish("a2");
        linger();
        queue.heal();
        idle();

        assertThat(lettered(successor)).containsExactly("a1", "a2");
    }
}
