package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.Undelivered;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class DurableDeadLettersTest extends DatabaseTest {
    private final DomainEvent a1 = placed("a", 1);
    private final DomainEvent a2 = placed("a", 2);
    private final DomainEvent a3 = placed("a", 3);
    private final Set<DomainEvent> poisoned = ConcurrentHashMap.newKeySet();

    @Test
    void anAggregateStaysParkedThroughATakeoverUntilItIsRedriven() {
        Instance old = new Instance();
        Instance successor = new Instance();
        park(a1, a2);
        old.relay.close();
        poisoned.clear();

        DomainEvent b1 = placed("b", 1);
        commit(a3, b1);
        awaitEmptyOutbox();
        assertThat(successor.handled.events()).containsExactly(b1);
        assertThat(successor.subscription.stalled(9))
                .extracting(StalledAggregate::event)
                .containsExactly(a1);

        Await.done(successor.subscription.redrive("a"));
        assertThat(successor.handled.events()).containsExactly(b1, a1, a2, a3);
        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void aRedriveRunsOnTheInstanceThatIsAskedAndUnparksTheAggregateForTheHolder() {
        Instance owner = new Instance();
        Instance standby = new Instance();
        park(a1, a2);

        assertThatThrownBy(() -> Await.done(standby.subscription.redriveAll())).hasMessageContaining("poison");
        poisoned.clear();
        Await.done(standby.subscription.redrive("a"));

        commit(a3);

        assertThat(standby.handled.events()).containsExactly(a1, a2);
        assertThat(owner.handled.await(1)).containsExactly(a3);
    }

    @Test
    void aDiscardAskedOfAStandbyReleasesTheParkedEvents() {
        Instance unused = new Instance();
        Instance standby = new Instance();
        park(a1, a2);

        Await.done(standby.subscription.discard(a1.eventId()));

        assertThat(standby.handled.events()).containsExactly(a2);
        assertThatThrownBy(() -> Await.done(standby.subscription.discard(a1.eventId())))
                .hasCauseInstanceOf(NoSuchElementException.class);
    }

    @Test
    void anyTextSurvivesInIdsAndErrors() {
        DeadLetterQueue queue = stores().deadLetters();
        for (String text : StoredTextTest.AWKWARD) {
            DomainEvent event = placed(text, 1);
            HandlerError error = new HandlerError(text, text, event.eventId(), text, text, text);
            DeadLetter letter = new DeadLetter(
                    text, event, Optional.of(error), Instant.ofEpochSecond(5, 123_456_789), 2, 0, true, Map.of());
            queue.add(letter);

            assertThat(queue.lettersOf(text, text, 9))
                    .map(stored -> stored.at(0))
                    .containsExactly(letter);
        }
        assertThat(queue.countsBySubscription()).containsOnlyKeys(StoredTextTest.AWKWARD);
    }

    @Test
    void aFailedEventThatTheCodecDoesNotKnowStaysInTheBusAndIsExplained() {
        record Unregistered(EventMetadata metadata) implements DomainEvent {}
        DomainEvent event = new Unregistered(EventMetadata.of("a", 1));
        poisoned.add(event);
        Instance instance = new Instance();

        instance.bus.publish(event);

        Await.until(
                "it is explained",
                () -> instance.subscription.stalled(1).stream()
                        .filter(stalled -> stalled.state() == StalledAggregate.State.AWAITING_DEAD_LETTER_QUEUE)
                        .flatMap(stalled -> stalled.lastError().stream())
                        .anyMatch(error -> error.message().contains("Unregistered is not registered with the codec")));
        assertThat(Await.done(instance.bus.closeAsync(Duration.ZERO)).undelivered())
                .containsExactly(new Undelivered("all", event));
    }

    private void park(DomainEvent dying, DomainEvent behind) {
        poisoned.add(dying);
        commit(dying, behind);
        awaitEmptyOutbox();
        assertThat(stores().deadLetters().list("all", 9))
                .extracting(DeadLetter::event)
                .containsExactly(dying, behind);
    }

    private final class Instance {
        final Recorder handled = new Recorder();
        final JdbcStores stores = database.stores().build();
        final EventBus bus = bus(stores);
        final Subscription subscription = bus.subscribeAll(named("all").retry(RetryPolicy.none()), event -> {
            if (poisoned.contains(event)) {
                throw new IOException("poison");
            }
            handled.handle(event);
        });
        final OutboxRelay relay = relay(stores, bus);
    }
}
