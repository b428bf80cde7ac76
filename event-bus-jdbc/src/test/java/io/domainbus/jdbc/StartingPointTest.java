package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.jdbc.DurableSubscriptionContract.assertInOrder;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.core.JdkEventBus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where a name starts that the log has not seen before. */
class StartingPointTest extends InstancesTest {
    private final DomainEvent old = placed("old", 1);
    private final DomainEvent own = placed("own", 1);

    @Test
    void itGetsWhatItsProcessCommittedBeforeItSubscribedButNotWhatWasOverBefore() {
        Instance running = new Instance().with("mail", mail).start();
        commit(old);
        running.drain();
        Instance added = new Instance();
        commit(own);
        running.drain();

        added.start().with("search", search).drain();

        assertThat(search.events()).containsExactly(own);
    }

    @Test
    void itGetsABacklogThatWasWaitingInTheOutbox() {
        commit(old);

        new Instance().with("mail", mail).start().drain().with("search", search).drain();

        assertThat(search.events()).containsExactly(old);
    }

    @Test
    void onARelayThatHasRunForLongItStartsAtTheEnd() {
        Instance instance = new Instance(stores -> stores.youth(Duration.ZERO))
                .with("mail", mail)
                .start();
        commit(old);

        instance.drain().with("search", search);
        commit(own);
        instance.drain();

        assertThat(search.events()).containsExactly(own);
    }

    @Test
    void fromStartGivesItAllThatIsKeptButOnlyTheFirstTime() {
        commit(old);
        new Instance().with("mail", mail).start().drain();

        new Instance()
                .with(Placed.class, named("search").fromStart(), search)
                .start()
                .drain()
                .stop();
        commit(own);
        new Instance()
                .with(Placed.class, named("search").fromStart(), search)
                .start()
                .drain();

        assertThat(search.events()).containsExactly(old, own);
    }

    @Test
    void oneOnEveryInstanceStartsWithNewEventsAndLeavesNoTrace() {
        commit(old);
        new Instance().with("mail", mail).start().drain();
        Instance instance = new Instance()
                .with(Placed.class, named("cache").onEveryInstance(), search)
                .start();

        commit(own);
        instance.drain();

        assertThat(search.events()).containsExactly(own);
        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactly("mail");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> instance.stores.subscribe(
                        instance.bus, Placed.class, named("once").onEveryInstance(), (event, tx) -> {}))
                .withMessageContaining("every instance");
    }

    @Test
    void aSinkIsOneMoreSubscriptionBesideABus() {
        Instance instance = new Instance().with("mail", mail).start();
        closeLater(instance.stores.outbox().relayTo("archive", search));
        List<DomainEvent> events = events(50, 5);

        commit(events);

        assertInOrder(mail, events);
        assertInOrder(search, events);
        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactly("archive", "mail");
    }

    @Test
    void aBusWithLettersInMemoryRefusesStoredEventsAlsoBehindALambda() {
        LogLines log = closeLater(new LogLines());
        EventBus inMemory = closeLater(JdkEventBus.create());
        inMemory.subscribeAll(mail);
        relay(stores(), events -> inMemory.publishAndSettle(List.copyOf(events)));

        commit(own);

        Await.until("it has said why", () -> log.has("in-memory dead-letter queue"));
        assertThat(mail.events()).isEmpty();
        assertThat(stores().outbox().size()).isOne();
    }
}
