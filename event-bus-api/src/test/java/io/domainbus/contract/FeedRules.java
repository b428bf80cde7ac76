package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventBus;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.spi.Feed;
import io.domainbus.spi.HandlerErrors;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Two instances share a durable source and a dead-letter queue, and only an aggregate's owner acts on its letters. */
abstract class FeedRules extends QueuedScenario {
    private final SharedQueue queue = new SharedQueue();
    private final Probe standby = new Probe();

    FeedRules(BusFixture fixture) {
        super(fixture);
        settings.deadLetters = queue;
        settings.retry = RetryPolicy.none();
    }

    private record Instance(EventBus bus, Subscription mail, Feed feed) {}

    private Instance start(Probe handler) {
        EventBus bus = newBus();
        Subscription mail = subscribe(bus, DomainEvent.class, mail(), handler);
        return new Instance(bus, mail, Feed.into(bus));
    }

    /** Returns an instance that owns every aggregate, with "a1" dead and "a2" parked. */
    private Instance ownerWithLetters() {
        Instance owner = start(probe.fail("a1"));
        owner.feed.own(aggregate -> true);
        await(owner.feed.publishAndSettle(events("a1", "a2")));
        probe.heal();
        return owner;
    }

    /** Returns an instance that owns every aggregate as well, as it would through another feed. */
    private Instance secondOwner(Probe handler) {
        Instance second = start(handler);
        second.feed.own(aggregate -> true);
        await(second.bus.whenIdle());
        return second;
    }

    @Test
    void aFeedRefusesABusThatCouldLoseItsEvents() {
        assertThatIllegalStateException().isThrownBy(() -> Feed.into(bus())).withMessageContaining("subscription");

        settings.deadLetters = DeadLetterQueue.inMemory();
        assertThatIllegalStateException().isThrownBy(() -> start(probe)).withMessageContaining("durable");
    }

    @Test
    void aDurableQueueRefusesASubscriptionWithoutAName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> subscribe(SubscriptionOptions.defaults(), probe))
                .withMessageContaining("name");
    }

    @Test
    void aFeedFailsOnceTheBusHasNoSubscription() {
        Instance instance = start(probe);

        instance.mail.close();

        assertThat(failureOf(instance.feed.publishAndSettle(events("a1")))).hasMessageContaining("subscription");
    }

    @Test
    void aFeedFailsWhileTheLastSubscriptionIsClosing() {
        Instance instance = start(probe.hold("a1"));
        instance.feed.publishAndSettle(events("a1"));

        instance.mail.closeAsync(ofDays(1));

        assertThat(failureOf(instance.feed.publishAndSettle(events("a2")))).hasMessageContaining("subscription");
    }

    @Test
    void aNewOwnerParksEventsBehindTheLettersThatTheLastOneLeft() {
        Instance next = start(standby);
        await(next.bus.whenIdle());
        ownerWithLetters().bus.close();

        next.feed.own(aggregate -> true);
        await(next.feed.publishAndSettle(events("a3", "b1")));

        assertThat(standby.completed()).containsExactly("b1");
        await(next.mail.redrive("a"));
        assertThat(standby.completed()).containsExactly("b1", "a1", "a2", "a3");
    }

    @Test
    void noEventStartsUntilTheParkedAggregatesCanBeRead() {
        Instance next = start(standby);
        ownerWithLetters().bus.close();
        queue.failWhen("backlogs"::equals);

        next.feed.own(aggregate -> true);
        CompletionStage<Void> settled = next.feed.publishAndSettle(events("a3"));

        assertPending(settled);
        queue.heal();
        await(settled);
        assertThat(standby.started()).isEmpty();
    }

    @Test
    void anAggregateThatHealedElsewhereIsNotParkedWhenItComesBack() {
        Instance first = ownerWithLetters();
        Instance second = start(standby);
        first.feed.own(aggregate -> false);
        second.feed.own(aggregate -> true);
        await(second.mail.redrive("a"));

        second.feed.own(aggregate -> false);
        first.feed.own(aggregate -> true);
        await(first.feed.publishAndSettle(events("a3")));

        assertThat(standby.completed()).containsExactly("a1", "a2");
        assertThat(probe.completed()).containsExactly("a3");
    }

    @Test
    void theOwnerCarriesOutARedriveAskedOfAnotherInstance() {
        Instance other = start(standby);
        ownerWithLetters();
        probe.failTimes("a1", 1);

        assertThat(failureOf(other.mail.redrive("a"))).hasMessage("a1 failed");
        await(other.mail.redriveAll());

        assertThat(probe.completed()).containsExactly("a1", "a2");
        assertThat(standby.started()).isEmpty();
    }

    @Test
    void theOwnerCarriesOutADiscardAskedOfAnotherInstance() {
        Instance other = start(standby);
        ownerWithLetters();

        await(other.mail.discard(queue.list("mail", 1).get(0).event().eventId()));

        assertThat(probe.completed()).containsExactly("a2");
        assertThat(standby.started()).isEmpty();
    }

    @Test
    void aRedriveStopsWhenTheAggregateIsLost() {
        probe.hold("a2");
        Instance owner = ownerWithLetters();
        await(owner.feed.publishAndSettle(events("a3")));
        CompletionStage<Void> redrive = owner.mail.redrive("a");
        awaitStarted(probe, "a2");

        owner.feed.own(aggregate -> false);
        probe.releaseAll();

        failureOf(redrive);
        assertThat(probe.started()).doesNotContain("a3");
    }

    @Test
    void twoOwnersTakeTurnsAtARedrive() {
        Instance second = secondOwner(standby.hold("a1"));
        Instance first = ownerWithLetters();
        CompletionStage<Void> running = second.mail.redrive("a");
        awaitStarted(standby, "a1");

        CompletionStage<Void> waiting = first.mail.redrive("a");
        CompletionStage<Void> later = first.feed.publishAndSettle(events("a3"));
        await(first.feed.publishAndSettle(events("b1")));
        assertPending(waiting);
        standby.releaseAll();

        List.of(running, waiting, later).forEach(this::await);
        assertThat(standby.started()).containsExactly("a1", "a2");
        assertThat(probe.completed()).containsExactly("b1", "a3");
        eventually(() -> assertThat(queue.hasLocks()).isFalse());
    }

    @Test
    void anEventDoesNotOvertakeARedriveByAnotherOwner() {
        Instance second = secondOwner(standby.hold("a2"));
        Instance first = ownerWithLetters();
        CompletionStage<Void> redrive = second.mail.redrive("a");
        awaitStarted(standby, "a2");

        await(first.feed.publishAndSettle(events("a3")));
        standby.releaseAll();
        await(redrive);
        await(first.feed.publishAndSettle(events("a4")));

        assertThat(standby.completed()).containsExactly("a1", "a2", "a3");
        assertThat(probe.completed()).containsExactly("a4");
    }

    @Test
    void aDiscardWaitsForARedriveByAnotherOwner() {
        Instance second = secondOwner(standby.hold("a1"));
        Instance first = ownerWithLetters();
        second.mail.redrive("a");
        awaitStarted(standby, "a1");

        CompletionStage<Void> discard =
                first.mail.discard(queue.list("mail", 1).get(0).event().eventId());
        assertPending(discard);
        standby.releaseAll();

        assertThat(failureOf(discard)).isInstanceOf(NoSuchElementException.class);
        assertThat(probe.completed()).isEmpty();
    }

    @Test
    void anOwnerWhoseLockHasLapsedDoesNotRunTheLettersThatItHadRead() {
        Instance second = secondOwner(standby.hold("a1"));
        Instance first = ownerWithLetters();
        CompletionStage<Void> frozen = second.mail.redrive("a");
        awaitStarted(standby, "a1");
        queue.lapseLocks();
        await(first.mail.redrive("a"));

        standby.releaseAll();

        await(frozen);
        assertThat(standby.started()).containsExactly("a1");
    }

    @Test
    void anOwnerWhoseLockHasLapsedDoesNotStoreAgainALetterThatIsGone() {
        Instance second = secondOwner(standby.hold("a1").fail("a1"));
        Instance first = ownerWithLetters();
        CompletionStage<Void> frozen = second.mail.redrive("a");
        awaitStarted(standby, "a1");
        queue.lapseLocks();
        await(first.mail.redrive("a"));

        standby.releaseAll();

        await(frozen);
        assertThat(queue.size()).isZero();
        assertThat(second.mail.stats().pending()).isZero();
    }

    @Test
    void aRequestFailsIfTheLockCannotBeAskedFor() {
        Instance owner = ownerWithLetters();
        UUID first = queue.list("mail", 1).get(0).event().eventId();
        queue.failWhen("tryLock"::equals);

        assertThat(failureOf(owner.mail.redrive("a"))).hasMessage("the store is down");
        assertThat(failureOf(owner.mail.discard(first))).hasMessage("the store is down");

        assertThat(queue.size()).isEqualTo(2);
    }

    @Test
    void aBusThatClosesDuringARedriveLeavesItToAnotherOwner() {
        Instance second = secondOwner(standby.hold("a1"));
        Instance first = ownerWithLetters();
        second.mail.redrive("a");
        awaitStarted(standby, "a1");

        await(second.bus.closeAsync(Duration.ZERO));

        await(first.mail.redrive("a"));
        assertThat(probe.completed()).containsExactly("a1", "a2");
    }

    @Test
    void anUndecodableEventIsEverySubscriptionsLetterAndHoldsBackItsAggregateAlone() {
        Subscription mail = subscribe(Placed.class, mail().retry(TOMORROW), probe);
        Subscription inline = bus().subscribeAll(named("inline").inline(), standby::handle);
        Feed feed = Feed.into(bus());
        feed.own(aggregate -> true);

        await(feed.publishAndSettle(List.of(undecodable(event("a1")), event("a2"), event("b1"))));

        for (Subscription each : List.of(mail, inline)) {
            assertThat(failureOf(each.redrive("a"))).isInstanceOf(UndecodableEventException.class);
            assertThat(lettered(each)).containsExactly("a1", "a2");
            assertThat(letters(each).get(0).error().orElseThrow().message()).contains("order.future", "unknown name");
        }
        assertThat(probe.started()).containsExactly("b1");
        assertThat(standby.started()).containsExactly("b1");
    }

    @Test
    void aLetterThatHasBecomeDecodableIsRedrivenAtStartAndPassedOverIfOfAnotherType() {
        for (DomainEvent event : List.of(placed("a", 1), paid("b", 1))) {
            UndecodableEvent then = undecodable(event);
            HandlerError error = HandlerErrors.of("mail", then, new UndecodableEventException(then));
            queue.add(new DeadLetter("mail", event, Optional.of(error), Instant.EPOCH, 0));
        }

        subscribe(Placed.class, mail(), probe);
        Feed.into(bus()).own(aggregate -> true);

        eventually(() -> assertThat(queue.size()).isZero());
        assertThat(probe.started()).containsExactly("a1");
    }

    @Test
    void anInstanceWhoseFeedHasClosedLeavesARedriveToTheNewOwner() {
        Instance former = ownerWithLetters();
        former.feed.close();
        start(standby).feed.own(aggregate -> true);

        await(former.mail.redrive("a"));

        assertThat(standby.completed()).containsExactly("a1", "a2");
    }

    private static UndecodableEvent undecodable(DomainEvent event) {
        return new UndecodableEvent(new EncodedEvent(event.metadata(), "order.future", new byte[0]), "unknown name");
    }
}
