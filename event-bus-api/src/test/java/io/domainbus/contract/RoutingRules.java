package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Routing is by Java type, and bad input is refused at the call. */
abstract class RoutingRules extends BusScenario {
    private interface Urgent extends DomainEvent {}

    private static class Base implements Urgent {
        private final EventMetadata metadata = EventMetadata.of("a", 1);

        @Override
        public EventMetadata metadata() {
            return metadata;
        }
    }

    private static final class Derived extends Base implements Urgent {}

    RoutingRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void anEventReachesEachSubscriptionOfItsClassSuperclassesAndInterfacesOnce() {
        Queue<Class<?>> called = new ConcurrentLinkedQueue<>();
        Stream.of(Derived.class, Base.class, Urgent.class, DomainEvent.class, OrderEvent.class)
                .forEach(type -> bus().subscribe(type, event -> called.add(type)));

        bus().publish(new Derived());
        idle();

        assertThat(called).containsExactlyInAnyOrder(Derived.class, Base.class, Urgent.class, DomainEvent.class);
    }

    @Test
    void eachOfManySleepingSubscriptionsIsWokenForEveryCall() {
        List<Probe> handlers = Stream.generate(Probe::new).limit(20).toList();
        handlers.forEach(handler -> bus().subscribe(Placed.class, handler::handle));

        publish("a1");
        idle();
        bus().publishAll(events("a2", "a3"));
        idle();
        await(bus().publishAndSettle(events("a4")));

        assertThat(handlers).map(Probe::completed).containsOnly(List.of("a1", "a2", "a3", "a4"));
    }

    @Test
    void aSubtypesSubscriptionDoesNotGetTheSupertype() {
        bus().subscribe(Derived.class, probe::handle);

        bus().publish(new Base());
        idle();

        assertThat(probe.started()).isEmpty();
    }

    @Test
    void handlersGetTheVeryInstanceThatWasPublished() {
        Queue<DomainEvent> received = new ConcurrentLinkedQueue<>();
        bus().subscribeAll(received::add);
        bus().subscribeAll(named("inline").inline(), received::add);
        bus().subscribeAsync(Base.class, event -> completedFuture(received.add(event)));
        DomainEvent event = new Base();

        bus().publish(event);
        idle();

        assertThat(received).hasSize(3).allMatch(each -> each == event);
    }

    @Test
    void aSubscriptionIsLiveOnReturnAndSeesNothingEarlier() {
        bus().subscribeAll(event -> {});
        publish("a1");

        bus().subscribeAll(probe::handle);
        publish("a2");
        idle();

        assertThat(probe.completed()).containsExactly("a2");
    }

    @Test
    void aSubscriptionThatNobodyRefersToStaysLive() {
        bus().subscribeAll(probe::handle);
        System.gc();

        publish("a1");

        awaitCompleted(probe, "a1");
    }

    @Test
    void anEventThatNobodySubscribesToIsNoErrorAndIsObserved() {
        bus().subscribe(Paid.class, probe::handle);

        publish("a1");
        bus().publishAll(List.of(paid("a", 2), placed("a", 3)));
        await(bus().publishAsync(event("a4")));
        await(bus().publishAndSettle(events("a5")));

        assertThat(heard.unrouted).containsExactly("a1", "a3", "a4", "a5");
    }

    @Test
    void anEmptyBatchIsNoError() {
        Subscription all = bus().subscribeAll(probe::handle);

        bus().publishAll(List.of());
        await(bus().publishAllAsync(List.of()));
        await(bus().publishAndSettle(List.of()));

        assertThat(all.stats().accepted()).isZero();
    }

    @Test
    void subscriptionsAreListedInRegistrationOrderUnderDistinctNames() {
        List<Subscription> made = List.of(
                bus().subscribeAll(named("z"), probe::handle),
                bus().subscribeAll(probe::handle),
                bus().subscribeAll(probe::handle),
                bus().subscribeAll(named("a").inline(), probe::handle));

        assertThat(bus().subscriptions()).isEqualTo(made);
        assertThat(made).extracting(Subscription::name).doesNotHaveDuplicates();
        assertThat(bus().subscription("a")).contains(made.get(3));
        assertThat(bus().subscription("unknown")).isEmpty();
    }

    @Test
    void aNullEventOrMetadataIsRefusedWithNothingOfThatCallPublished() {
        Subscription queued = bus().subscribeAll(probe::handle);
        bus().subscribeAll(named("inline").inline(), probe::handle);
        List<Consumer<DomainEvent>> calls = List.of(
                bad -> bus().publish(bad),
                bad -> bus().publishAsync(bad),
                bad -> bus().publishAll(Arrays.asList(event("a1"), bad)),
                bad -> bus().publishAllAsync(Arrays.asList(event("a1"), bad)),
                bad -> bus().publishAndSettle(Arrays.asList(event("a1"), bad)));

        for (Consumer<DomainEvent> call : calls) {
            assertThatNullPointerException().isThrownBy(() -> call.accept(null)).withMessageContaining("event");
            assertThatNullPointerException()
                    .isThrownBy(() -> call.accept(new Shipped(null)))
                    .withMessageContaining("metadata");
        }

        assertThat(queued.stats().accepted()).isZero();
        assertThat(probe.started()).isEmpty();
    }

    @Test
    void aNameInUseIsRefusedAndItsOwnerGoesOn() {
        bus().subscribeAll(named("mail"), probe::handle);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus().subscribeAll(named("mail").inline(), probe::handle))
                .withMessageContaining("mail");

        publish("a1");
        idle();
        assertThat(probe.completed()).containsExactly("a1");
    }

    @Test
    void anAsyncHandlerCannotBeInline() {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> bus().subscribeAsync(Placed.class, named("mail").inline(), probe::handleAsync))
                .withMessageContaining("inline");

        assertThat(bus().subscriptions()).isEmpty();
    }

    @Test
    void aMissingArgumentIsRefusedByName() {
        assertThatNullPointerException()
                .isThrownBy(() -> bus().subscribe(null, probe::handle))
                .withMessageContaining("type");
        assertThatNullPointerException()
                .isThrownBy(() -> bus().subscribeAll(null, probe::handle))
                .withMessageContaining("options");
        assertThatNullPointerException()
                .isThrownBy(() -> bus().subscribeAll(null))
                .withMessageContaining("handler");
        assertThatNullPointerException()
                .isThrownBy(() -> bus().publishAll(null))
                .withMessageContaining("events");

        assertThat(bus().subscriptions()).isEmpty();
    }

    @Test
    void aNegativeGraceIsRefusedAndClosesNothing() {
        Subscription all = bus().subscribeAll(probe::handle);

        assertThatIllegalArgumentException().isThrownBy(() -> bus().closeAsync(ofSeconds(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> all.closeAsync(ofSeconds(-1)));

        publish("a1");
        awaitCompleted(probe, "a1");
    }

    @Test
    void aLongBatchOfMixedTypesIsSplitInOrder() {
        bus().subscribe(Paid.class, probe::handle);
        bus().subscribe(Placed.class, event -> {});

        bus().publishAll(IntStream.rangeClosed(1, 20)
                .<DomainEvent>mapToObj(n -> n % 2 == 0 ? paid("a", n) : placed("a", n))
                .toList());
        idle();

        assertThat(probe.completed()).containsExactly("a2", "a4", "a6", "a8", "a10", "a12", "a14", "a16", "a18", "a20");
    }
}
