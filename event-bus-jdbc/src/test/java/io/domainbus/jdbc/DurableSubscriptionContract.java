package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static io.domainbus.jdbc.Recorder.versionsByAggregate;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.EventMetadata;
import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.core.JdkEventBus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every durable source promises its subscriptions. A subclass says how an instance's bus is fed from the outbox. */
public abstract class DurableSubscriptionContract extends DatabaseTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private static final HeaderPropagator TENANTS = new HeaderPropagator() {
        @Override
        public void capture(Map<String, String> headers) {
            headers.put("tenant", TENANT.get());
        }

        @Override
        public AutoCloseable restore(Map<String, String> headers) {
            TENANT.set(headers.get("tenant"));
            return TENANT::remove;
        }
    };

    private final Recorder mail = new Recorder();
    private final Recorder search = new Recorder();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private volatile boolean broken = true;

    /** An instance's connection to the source. */
    public interface Link {
        /** Stops feeding the bus, waits up to the grace for running handlers, and saves the progress. */
        void close(Duration grace);
    }

    /** Starts to feed a bus with what is committed to the stores' outbox. */
    protected abstract Link connect(JdbcStores stores, EventBus bus);

    @AfterEach
    void openGate() {
        gate.complete(null);
    }

    @Test
    void aSubscriptionThatANewReleaseAddsGetsWhatThatCommitsBesideTheOldOne() {
        Instance old = new Instance();
        old.bus.subscribe(Placed.class, named("mail"), mail);
        old.connect().commit(placed("before", 1));
        mail.await(1);
        Instance added = new Instance();
        added.bus.subscribe(Placed.class, named("mail"), mail);
        added.bus.subscribe(Placed.class, named("search"), search);
        List<DomainEvent> events = events(20, 20);

        added.connect().commit(events);

        Await.until("it has them all", () -> search.events().containsAll(events));
        assertThat(mail.await(21)).containsAll(events).doesNotHaveDuplicates();
    }

    @Test
    void aSubscriptionThatIsMadeAfterConnectingMissesNothingThatItsProcessHasCommitted() {
        Instance instance = new Instance();
        instance.bus.subscribeAll(named("mail"), mail);
        List<DomainEvent> events = events(20, 4);
        instance.connect().commit(events);
        mail.await(20);

        instance.bus.subscribeAll(named("search"), search);

        assertInOrder(search, events);
    }

    @Test
    void aSubscriptionThatClosesFirstGoesOnWhereItStopped() {
        Instance first = new Instance();
        Subscription closing = first.bus.subscribeAll(named("mail"), event -> {
            mail.handle(event);
            if (mail.events().size() == 5) {
                gate.get();
            }
        });
        first.bus.subscribeAll(named("search"), search);
        List<DomainEvent> events = events(200, 20);
        first.connect().commit(events);
        mail.await(5);

        CompletionStage<ShutdownReport> closed = closing.closeAsync(NEVER);
        gate.complete(null);
        assertThat(Await.done(closed).undelivered()).isEmpty();
        assertThat(mail.events()).hasSize(5);
        search.await(200);
        first.stop();
        Instance second = new Instance();
        second.bus.subscribeAll(named("mail"), mail);
        second.bus.subscribeAll(named("search"), search);
        second.connect();

        assertInOrder(mail, events);
        assertInOrder(search, events);
    }

    @Test
    void aHandlerThatHangsHoldsUpNoOtherSubscription() {
        Instance instance = new Instance();
        instance.bus.subscribe(Placed.class, named("hung"), event -> gate.get());
        instance.bus.subscribe(Placed.class, named("mail"), mail);
        instance.bus.subscribe(Paid.class, named("search"), search);
        List<DomainEvent> events = events(3_000, 1_500);
        DomainEvent unrelated = paid("order-0", 9);

        instance.connect().commit(events).commit(unrelated);

        assertInOrder(mail, events);
        assertThat(search.await(1)).containsExactly(unrelated);
    }

    @Test
    void aStuckAggregateHoldsUpNoOtherAndARestartRepeatsOnlyItsEvents() {
        Instance first = new Instance();
        first.bus.subscribeAsync(
                Placed.class,
                named("mail").concurrency(2),
                event -> event.aggregateId().equals("order-0")
                        ? new CompletableFuture<>()
                        : mail.publishAndSettle(List.of(event)));
        List<DomainEvent> events = events(4_500, 3);
        first.connect().commit(events);
        mail.await(3_000);
        Await.until(
                "they count as handled",
                () -> first.subscription("mail").stats().handled() == 3_000);
        Await.until("the source has heard so too", () -> first.stores.outbox().size() <= 1_500);

        first.abort();
        Instance second = new Instance();
        second.bus.subscribeAll(named("mail"), mail);
        second.connect();

        assertInOrder(mail, events);
    }

    @Test
    void aBusThatClosesUnderLoadRepeatsNothing() {
        List<DomainEvent> events = events(3_000, 40);
        for (int round = 1; round <= 3; round++) {
            int pauseAt = 700 * round;
            CompletableFuture<Void> closing = new CompletableFuture<>();
            Instance instance = new Instance();
            instance.bus.subscribeAll(named("mail").concurrency(4), event -> {
                mail.handle(event);
                if (mail.events().size() >= pauseAt) {
                    closing.get();
                }
            });
            instance.connect().commit(round == 1 ? events : List.of());
            mail.await(pauseAt);
            CompletionStage<ShutdownReport> closed = instance.bus.closeAsync(NEVER);
            closing.complete(null);
            Await.done(closed);
            instance.stop();
        }
        Instance last = new Instance();
        last.bus.subscribeAll(named("mail"), mail);
        last.connect();

        assertInOrder(mail, events);
    }

    @Test
    void anEventThatWaitsForARetryIsLeftToTheNextInstance() {
        Instance first = new Instance();
        Subscription failing =
                first.bus.subscribeAll(named("mail").retry(RetryPolicy.fixed(NEVER, 1)), this::failIfBroken);
        List<DomainEvent> events = events(3, 1);
        first.connect().commit(events);
        Await.until(
                "it has failed",
                () -> failing.stalled(1).stream().anyMatch(it -> it.lastError().isPresent()));

        first.link.close(NEVER);
        Instance second = new Instance();
        second.bus.subscribeAll(named("mail"), mail);
        second.connect();

        assertInOrder(mail, events);
        assertThat(failing.stats().pending()).isZero();
    }

    enum FollowUp {
        BLOCKING,
        ON_ANOTHER_THREAD,
        ASYNC,
        ASYNC_WITHOUT_A_CAUSE,
        INLINE
    }

    @ParameterizedTest
    @EnumSource
    void aFollowUpOfAFollowUpThatHadNotSettledIsPublishedAgain(FollowUp kind) {
        Instance first = new Instance();
        chain(first.bus, kind, event -> gate.get());
        first.connect().commit(events(10, 10));
        Await.until(
                "all wait for the last handler",
                () -> first.subscription("receipts").stats().pending() == 10);

        first.abort();
        Instance second = new Instance();
        chain(second.bus, kind, mail);
        second.connect();

        assertThat(mail.await(10)).extracting(DomainEvent::aggregateId).doesNotHaveDuplicates();
    }

    private static void chain(EventBus bus, FollowUp kind, EventHandler<DomainEvent> receipts) {
        SubscriptionOptions payments = named("payments");
        Consumer<Placed> pay = event -> {
            EventMetadata metadata = EventMetadata.of("payment-" + event.aggregateId(), 1);
            bus.publish(new Paid(kind == FollowUp.ASYNC_WITHOUT_A_CAUSE ? metadata : metadata.causedBy(event), 1));
        };
        Function<Placed, CompletableFuture<Void>> elsewhere =
                event -> CompletableFuture.runAsync(() -> pay.accept(event), task -> new Thread(task).start());
        switch (kind) {
            case BLOCKING -> bus.subscribe(Placed.class, payments, pay::accept);
            case INLINE -> bus.subscribe(Placed.class, payments.inline(), pay::accept);
            case ON_ANOTHER_THREAD ->
                bus.subscribe(
                        Placed.class, payments, event -> elsewhere.apply(event).get());
            case ASYNC, ASYNC_WITHOUT_A_CAUSE -> bus.subscribeAsync(Placed.class, payments, elsewhere::apply);
        }
        bus.subscribe(Paid.class, named("shipping"), event -> bus.publish(shipped(event.aggregateId(), 2)));
        bus.subscribe(Shipped.class, named("receipts"), receipts);
    }

    @Test
    void aLetterStaysUntilTheFollowUpsOfItsRedriveHaveSettled() {
        Instance instance = new Instance();
        Subscription payments =
                instance.bus.subscribe(Placed.class, named("payments").retry(RetryPolicy.none()), event -> {
                    failIfBroken(event);
                    instance.bus.publish(paid(event.aggregateId(), 2));
                });
        Subscription receipts = instance.bus.subscribe(Paid.class, named("receipts"), event -> gate.get());
        instance.connect().commit(placed("a", 1)).awaitLetters(1);

        broken = false;
        CompletionStage<Void> redrive = payments.redrive("a");
        Await.until(
                "it is handled",
                () -> payments.stats().handled() == 1 && receipts.stats().pending() == 1);

        assertThat(instance.bus.deadLetters().size()).isOne();
        gate.complete(null);
        Await.done(redrive);
        assertThat(instance.bus.deadLetters().size()).isZero();
    }

    @Test
    void aRedriveDoesNotWaitForEverForAFollowUpInItsOwnLane() {
        Instance instance = new Instance();
        Subscription own = instance.bus.subscribeAll(named("own").retry(RetryPolicy.none()), event -> {
            failIfBroken(event);
            if (event instanceof Placed) {
                instance.bus.publish(paid("a", 2));
            }
        });
        instance.connect().commit(placed("a", 1)).awaitLetters(1);

        broken = false;
        Await.done(own.redrive("a"));

        assertThat(mail.await(2)).extracting(DomainEvent::aggregateVersion).containsExactly(1L, 2L);
    }

    @Test
    void eventsThatAreRepeatedBehindALetterRunBeforeIt() {
        Instance first = new Instance();
        first.bus.subscribe(Placed.class, named("view").retry(RetryPolicy.none()), event -> {
            if (event.aggregateVersion() == 4) {
                throw new IOException("down");
            }
            mail.handle(event);
            if (event.aggregateVersion() == 2) {
                first.bus.publish(paid("b", 1)); // keeps it unfinished
            }
        });
        first.bus.subscribe(Paid.class, named("hung"), event -> gate.get());
        first.connect().commit(events(4, 1)).awaitLetters(1);

        first.abort();
        Instance second = new Instance();
        Subscription view = second.bus.subscribe(Placed.class, named("view"), mail);
        second.connect();
        Await.until("the repeats are parked", () -> view.stats().deadLettered() == 3);
        Await.done(view.redriveAll());

        assertThat(mail.events()).extracting(DomainEvent::aggregateVersion).containsExactly(1L, 2L, 3L, 2L, 3L, 4L);
    }

    @Test
    void headersReachTheHandlerAndItsRedrive() {
        Instance instance = new Instance();
        List<String> tenants = new CopyOnWriteArrayList<>();
        Subscription failing = instance.bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            tenants.add(TENANT.get());
            failIfBroken(event);
        });
        instance.connect();
        TENANT.set("Zoë & Co = 1");
        instance.commit(placed("a", 1));
        TENANT.remove();
        instance.awaitLetters(1);

        broken = false;
        Await.done(failing.redriveAll());

        assertThat(tenants).containsExactly("Zoë & Co = 1", "Zoë & Co = 1");
    }

    @Test
    void aRenamedSubscriptionTakesOverItsProgressAndLetters() {
        Instance first = new Instance();
        first.bus.subscribeAll(named("mailer").retry(RetryPolicy.none()), event -> {
            if (event.aggregateId().equals("a")) {
                throw new IOException("down");
            }
            mail.handle(event);
        });
        List<DomainEvent> events = List.of(placed("b", 1), placed("a", 1), placed("a", 2), placed("b", 2));
        first.connect().commit(events.subList(0, 2)).awaitLetters(1);
        mail.await(1);
        first.stop();

        Instance second = new Instance().commit(events.subList(2, 4));
        Subscription renamed = second.bus.subscribeAll(named("mail").formerly("mailer"), mail);
        second.connect().awaitLetters(2);
        Await.done(renamed.redriveAll());

        assertInOrder(mail, events);
        assertThat(second.bus.deadLetters().size()).isZero();
    }

    @Test
    void aSubscriptionOnEveryInstanceGetsEachEventEverywhere() {
        Instance first = new Instance();
        first.bus.subscribeAll(named("cache").onEveryInstance(), mail);
        Instance second = new Instance();
        second.bus.subscribeAll(named("cache").onEveryInstance(), search);
        first.connect();
        second.connect();
        List<DomainEvent> events = events(30, 5);

        first.commit(events);

        assertInOrder(mail, events);
        assertInOrder(search, events);
    }

    private void failIfBroken(DomainEvent event) throws IOException {
        if (broken) {
            throw new IOException("down");
        }
        mail.handle(event);
    }

    /** Returns events for the aggregates in turn, each one's with rising versions. */
    static List<DomainEvent> events(int count, int aggregates) {
        return IntStream.range(0, count)
                .<DomainEvent>mapToObj(i -> placed("order-" + i % aggregates, 1 + i / aggregates))
                .toList();
    }

    static void assertInOrder(Recorder handler, List<DomainEvent> events) {
        assertThat(versionsByAggregate(handler.await(events.size()))).isEqualTo(versionsByAggregate(events));
    }

    private final class Instance {
        final JdbcStores stores = database.stores().headers(TENANTS).build();
        final EventBus bus = JdkEventBus.builder()
                .deadLetters(stores.deadLetters())
                .headers(TENANTS)
                .build();
        Link link = grace -> {};

        Instance() {
            closeLater(this::abort);
        }

        @CanIgnoreReturnValue
        Instance connect() {
            link = DurableSubscriptionContract.this.connect(stores, bus);
            return this;
        }

        @CanIgnoreReturnValue
        Instance commit(List<DomainEvent> events) {
            stores.useTransaction(tx -> tx.publishAll(events));
            return this;
        }

        @CanIgnoreReturnValue
        Instance commit(DomainEvent event) {
            return commit(List.of(event));
        }

        Subscription subscription(String name) {
            return bus.subscription(name).orElseThrow();
        }

        void awaitLetters(int count) {
            Await.until("there are letters", () -> bus.deadLetters().size() == count);
        }

        void stop() {
            link.close(NEVER);
            bus.close();
        }

        /** Stops without waiting for any handler. */
        void abort() {
            Await.done(bus.closeAsync(Duration.ZERO));
            link.close(Duration.ZERO);
        }
    }
}
