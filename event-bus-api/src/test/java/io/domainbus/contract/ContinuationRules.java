package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static java.time.Duration.ofDays;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an async handler publishes after its service has answered is a handler's publish, on whatever thread. */
abstract class ContinuationRules extends BusScenario {
    private static final int ORDERS = 40;

    /** The follow-up of an order, which is version 1. */
    enum FollowUp {
        NAMES_ITS_CAUSE(order ->
                new Placed(EventMetadata.of("other-" + order.aggregateId(), 2).causedBy(order), "")),
        OF_ANOTHER_TYPE(order -> paid(order.aggregateId(), 2)),
        OF_ANOTHER_TYPE_AND_AGGREGATE(order -> paid("other-" + order.aggregateId(), 2)),
        OF_THE_SAME_TYPE(order -> placed(order.aggregateId(), 2));

        @SuppressWarnings("ImmutableEnumChecker")
        final UnaryOperator<DomainEvent> of;

        FollowUp(UnaryOperator<DomainEvent> of) {
            this.of = of;
        }
    }

    /** How the handler goes on when its service has answered. */
    enum Style {
        COMPOSES,
        BLOCKS,
        CALLS_BACK
    }

    private final Queue<Runnable> requests = new ConcurrentLinkedQueue<>();
    private final ExecutorService client = Executors.newFixedThreadPool(2);
    private final AtomicInteger charges = new AtomicInteger();
    private final AtomicInteger followUps = new AtomicInteger();

    ContinuationRules(BusFixture fixture) {
        super(fixture);
    }

    @AfterEach
    void stopTheClient() {
        client.shutdownNow();
    }

    static Stream<Object[]> ways() {
        return Stream.of(FollowUp.values())
                .flatMap(followUp -> Stream.of(Style.values()).map(style -> new Object[] {followUp, style}));
    }

    /** Receives the orders and their follow-ups. */
    private void saga(SubscriptionOptions options, FollowUp followUp, Style style) {
        bus().subscribeAsync(OrderEvent.class, options, event -> {
            if (event.aggregateVersion() == 2) {
                return completedFuture(followUps.incrementAndGet());
            }
            DomainEvent next = followUp.of.apply(event);
            CompletableFuture<Void> answer = new CompletableFuture<>();
            CompletionStage<Void> stage = switch (style) {
                case COMPOSES -> answer.thenCompose(paid -> bus().publishAsync(next));
                case BLOCKS -> answer.thenRun(() -> bus().publish(next));
                case CALLS_BACK -> answer;
            };
            requests.add(() -> {
                charges.incrementAndGet();
                if (style == Style.CALLS_BACK) {
                    bus().publish(next);
                }
                answer.complete(null);
            });
            return stage;
        });
    }

    /** Has the client's threads answer requests until the condition holds. */
    private void serveUntil(Runnable assertions) {
        eventually(() -> {
            for (Runnable request = requests.poll(); request != null; request = requests.poll()) {
                CompletableFuture.runAsync(request, client)
                        .orTimeout(20, TimeUnit.SECONDS)
                        .join();
            }
            assertions.run();
        });
    }

    private void order(int orders) {
        IntStream.range(0, orders).forEach(n -> bus().publishAsync(placed("order-" + n, 1)));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aBurstThatFillsItsOwnBufferDoesNotDeadlock(FollowUp followUp, Style style) {
        saga(named("saga").buffer(bounded(4)), followUp, style);

        order(ORDERS);

        serveUntil(() -> assertThat(followUps).hasValue(ORDERS));
        assertThat(heard.failures).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aClosingBusTakesTheFollowUpsAndRefusesOutsiders(FollowUp followUp, Style style) {
        saga(named("saga").concurrency(3), followUp, style);
        order(ORDERS);
        eventually(() -> assertThat(requests).isNotEmpty());

        CompletionStage<ShutdownReport> closed = bus().closeAsync(ofDays(1));

        assertThat(failureOf(bus().publishAsync(placed("order-0", 3)))).isInstanceOf(BusClosedException.class);
        serveUntil(() -> assertThat(closed).isDone());
        assertThat(await(closed).undelivered()).isEmpty();
        assertThat(charges).hasValue(ORDERS);
        assertThat(followUps).hasValue(ORDERS);
    }

    @ParameterizedTest
    @EnumSource
    void aContinuationOnThePublishersOwnThreadIsTheHandlersToo(FollowUp followUp) {
        saga(named("saga").buffer(bounded(1)), followUp, Style.COMPOSES);
        order(1);
        eventually(() -> assertThat(requests).isNotEmpty());

        requests.remove().run();

        eventually(() -> assertThat(followUps).hasValue(1));
    }

    @Test
    void aContinuationThatOverfillsAnotherBufferPausesItsSubscription() {
        bus().subscribeAsync(Paid.class, named("receipts").buffer(bounded(1)), probe.hold("order-02")::handleAsync);
        saga(named("saga"), FollowUp.OF_ANOTHER_TYPE, Style.COMPOSES);
        order(10);

        serveUntil(() -> assertThat(charges).hasValue(2));
        linger();

        assertThat(requests).isEmpty();
        probe.releaseAll();
        serveUntil(() -> assertThat(probe.completed()).hasSize(10));
    }

    @Test
    void whatAFailedAttemptPublishesLateDoesNotMakeLaterFollowUpsPassForAnOutsiders() {
        SubscriptionOptions options = named("saga").buffer(bounded(1)).retry(RetryPolicy.none());
        bus().subscribeAsync(OrderEvent.class, options, event -> {
            if (event instanceof Paid) {
                return completedFuture(followUps.incrementAndGet());
            }
            CompletableFuture<Void> answer = new CompletableFuture<>();
            CompletionStage<Void> stage = answer.thenCompose(paid -> bus().publishAsync(paid("receipts", 1)));
            requests.add(() -> answer.complete(null));
            return event.aggregateId().equals("a") ? CompletableFuture.failedStage(new TimeoutException()) : stage;
        });
        publish("a1");
        idle();
        requests.remove().run();

        publish("b1");
        eventually(() -> assertThat(requests).isNotEmpty());
        requests.remove().run();

        eventually(() -> assertThat(followUps).hasValue(2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallbackOnAThreadThatOutsidersUseTooIsTheHandlers(boolean closing) {
        saga(named("saga").buffer(bounded(1)), FollowUp.OF_ANOTHER_TYPE_AND_AGGREGATE, Style.CALLS_BACK);
        order(1);
        eventually(() -> assertThat(requests).isNotEmpty());
        if (closing) {
            bus().closeAsync(ofDays(1));
            requests.remove().run();
        } else {
            CompletableFuture.runAsync(requests.remove(), Runnable::run).join();
        }

        eventually(() -> assertThat(followUps).hasValue(1));
    }

    @Test
    void anOutsiderWhoseEventsNameCausesFromElsewhereWaits() {
        Subscription mail =
                bus().subscribeAsync(Placed.class, named("mail").buffer(bounded(1)), probe.hold("a0")::handleAsync);
        for (int n = 0; n < 10; n++) {
            bus().publishAsync(new Placed(EventMetadata.of("a", n).causedBy(event("upstream1")), ""));
            awaitStarted(probe, "a0");
        }

        assertThat(mail.stats().accepted()).isOne();
    }

    @Test
    void anOutsiderThatTheBusHasNeverSeenIsSoonMadeToWait() {
        bus().subscribeAsync(Placed.class, probe.hold("x0")::handleAsync);
        Subscription imports = bus().subscribeAsync(
                        Paid.class, named("imports").buffer(bounded(1)), event -> new CompletableFuture<>());
        publish("x0");
        awaitStarted(probe, "x0");

        CompletableFuture.runAsync(
                        () -> IntStream.range(0, 1_000).forEach(n -> bus().publishAsync(paid("b" + n, 1))), client)
                .join();

        assertThat(imports.stats().accepted()).isLessThan(200);
    }

    @Test
    void outsidersOnOtherThreadsStillWaitWhileAnAttemptIsOpen() {
        Subscription mail =
                bus().subscribeAsync(Placed.class, named("mail").buffer(bounded(1)), probe.hold("x0")::handleAsync);
        publish("x0");
        awaitStarted(probe, "x0");

        for (String label : List.of("a1", "b1", "c1")) {
            CompletableFuture.runAsync(() -> bus().publishAsync(event(label)), task -> new Thread(task).start())
                    .join();
        }

        linger();
        assertThat(mail.stats().accepted()).isOne();
    }

    @Test
    void anOutsiderThatPublishesFromTheContinuationOfItsLastCallIsStillSlowed() {
        Subscription mail = bus().subscribeAsync(
                        Placed.class, named("mail").buffer(bounded(2)), probe.hold("a0", "b0")::handleAsync);
        publish("a0", "b0");
        CompletionStage<Void> chain = completedFuture(null);
        for (int n = 0; n < 100; n++) {
            DomainEvent next = placed("c" + n, 1);
            chain = chain.thenCompose(accepted -> bus().publishAsync(next));
        }

        probe.release("a0");

        awaitStarted(probe, "b0");
        assertPending(chain);
        assertThat(mail.stats().accepted()).isEqualTo(3);
    }
}
