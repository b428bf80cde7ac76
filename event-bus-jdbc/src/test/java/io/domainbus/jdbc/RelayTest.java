package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.jdbc.Recorder.versionsByAggregate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.OutboxTable;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayTest extends DatabaseTest {
    private final Recorder recorder = new Recorder();

    @Test
    void aCommitWakesTheRelayAndTheRowGoesOnceSettled() {
        ManualSink sink = new ManualSink();
        OutboxRelay relay = relay(stores(), sink);
        for (int version = 1; version <= 3; version++) {
            DomainEvent event = placed("a", version);
            commit(event);

            ManualSink.Call call = sink.next();
            assertThat(call.events()).containsExactly(event);
            assertThat(stores().outbox().size()).isOne();
            call.settle();
            awaitEmptyOutbox();
        }
        Await.until("the counts are final", () -> relay.stats().equals(new RelayStats(true, 3, 0, 0)));
    }

    @Test
    void anotherInstancesCommitIsFoundByPolling() {
        relay(database.stores().pollInterval(Duration.ofMillis(20)).build(), recorder);
        for (int version = 1; version <= 3; version++) {
            commit(placed("a", version));
            assertThat(recorder.await(version)).hasSize(version);
        }
    }

    @Test
    void aBacklogDrainsPageAfterPageWithoutPollOrWake() {
        List<DomainEvent> backlog = events(8_000, i -> "order-" + i % 700);
        commit(backlog);

        relay(stores(), subscribed(SubscriptionOptions.named("all").concurrency(4), recorder));

        assertDeliveredOnceInOrder(backlog);
    }

    @Test
    void aBacklogOfAFewAggregatesDrainsInOrder() {
        List<DomainEvent> backlog = events(6_000, i -> "order-" + i % 3);
        commit(backlog);

        relay(stores(), subscribed(SubscriptionOptions.named("all"), recorder));

        assertDeliveredOnceInOrder(backlog);
    }

    @Test
    void largeEventsAreReadAFewAtATime() {
        List<DomainEvent> backlog = IntStream.range(0, 12)
                .<DomainEvent>mapToObj(i -> new OrderEvent.Placed(EventMetadata.of("a", i), "x".repeat(900_000)))
                .toList();
        commit(backlog);

        new OutboxTable(stores().database()).sequence(100);
        assertThat(new Log(stores().database(), TestDatabase.CODEC).read(0, 12).events())
                .hasSize(2);

        relay(stores(), recorder);
        assertDeliveredOnceInOrder(backlog);
    }

    @Test
    void aStuckAggregateWithAHugeBacklogHoldsUpNoOther() {
        List<DomainEvent> backlog = events(17_100, i -> i < 17_000 ? "stuck" : "order-" + i);
        commit(backlog);
        CompletableFuture<Void> released = new CompletableFuture<>();
        EventBus bus = bus(stores());
        Subscription subscription = bus.subscribeAsync(
                OrderEvent.class,
                SubscriptionOptions.named("all").concurrency(2).buffer(BufferPolicy.bounded(2)),
                event -> (event.aggregateId().equals("stuck") ? released : CompletableFuture.completedFuture(null))
                        .thenRun(() -> recorder.handle(event)));

        relay(stores(), bus);

        assertThat(recorder.await(100)).containsExactlyInAnyOrderElementsOf(backlog.subList(17_000, 17_100));
        Await.until("only one call is pending", () -> subscription.stats().pending() == 1);
        released.complete(null);
        assertDeliveredOnceInOrder(backlog);
    }

    @Test
    void hundredsOfStuckAggregatesHoldUpNoOther() {
        commit(events(6_001, i -> i < 6_000 ? "stuck-" + i % 300 : "healthy"));

        relay(
                stores(),
                events -> events.get(0).aggregateId().equals("healthy")
                        ? recorder.publishAndSettle(events)
                        : new CompletableFuture<>());

        assertThat(recorder.await(1)).extracting(DomainEvent::aggregateId).containsExactly("healthy");
    }

    @Test
    void noMoreThanTheLimitIsInFlight() {
        commit(events(100, i -> "order-" + i));
        ManualSink sink = new ManualSink();
        OutboxRelay relay = relay(database.stores().maxInFlight(40).build(), sink);

        Await.until("the limit is reached", () -> relay.stats().inFlight() >= 40);

        List<ManualSink.Call> calls = Stream.generate(sink::next).limit(40).toList();
        assertThat(sink.hasCalls()).isFalse();
        calls.forEach(ManualSink.Call::settle);
        assertThat(sink.next().events().get(0).aggregateId()).isEqualTo("order-40");
    }

    @Test
    void aFailedCallIsRepeatedBeforeAnythingLaterOfItsAggregate() {
        List<DomainEvent> backlog = events(20, i -> "a");
        commit(backlog);
        ManualSink sink = new ManualSink();
        relay(stores(), sink);

        sink.next().settle();
        sink.next().stage().completeExceptionally(new IOException("broker down"));

        ManualSink.Call retry = sink.next();
        assertThat(retry.events()).containsExactly(backlog.get(1));
        assertThat(stores().outbox().size()).isGreaterThanOrEqualTo(19);
        retry.settle();
        assertThat(sink.next().events()).containsExactly(backlog.get(2));
    }

    @Test
    void aSinkThatAlwaysThrowsForOneAggregateKeepsOnlyThatOneWaiting() {
        commit(placed("refused", 1), placed("b", 1), placed("refused", 2), placed("c", 1));

        OutboxRelay relay = relay(stores(), events -> {
            if (events.get(0).aggregateId().equals("refused")) {
                throw new NoClassDefFoundError("broken");
            }
            return recorder.publishAndSettle(events);
        });

        Await.until("the others are gone", () -> relay.stats().equals(new RelayStats(true, 2, 2, 1)));
        Await.until("only its events are left", () -> stores().outbox().size() == 2);
    }

    @Test
    void aBusThatCouldLoseEventsIsRefused() {
        EventBus inMemory = closeLater(VertxEventBus.create());
        inMemory.subscribeAll(recorder);
        EventBus unsubscribed = bus(stores());

        assertThatIllegalStateException()
                .isThrownBy(() -> relay(stores(), inMemory))
                .withMessageContaining("in-memory");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> unsubscribed.subscribeAll(recorder))
                .withMessageContaining("name");
    }

    @Test
    void anyTextAndTimeSurviveTheOutbox() {
        List<DomainEvent> events = new ArrayList<>();
        for (String text : StoredTextTest.AWKWARD) {
            Instant time = List.of(Instant.MIN, Instant.MAX, Instant.ofEpochSecond(-1, 1))
                    .get(events.size() % 3);
            events.add(new OrderEvent.Placed(
                    new EventMetadata(UUID.randomUUID(), text, Long.MIN_VALUE, time, text, text, text), text));
        }
        commit(events);

        relay(stores(), recorder);

        assertThat(recorder.await(events.size())).containsExactlyInAnyOrderElementsOf(events);
    }

    @Test
    void closingWaitsForEventsInFlightSoThatNoneIsRepeated() {
        commit(placed("a", 1));
        ManualSink sink = new ManualSink();
        OutboxRelay relay = relay(stores(), sink);
        ManualSink.Call call = sink.next();

        CompletionStage<Void> closed = relay.closeAsync(NEVER);
        call.settle();

        Await.done(closed);
        assertThat(stores().outbox().size()).isZero();
        assertThat(relay.stats()).isEqualTo(new RelayStats(false, 1, 0, 0));
    }

    @Test
    void whatOutlastsTheGraceIsWithdrawnAndStaysInTheOutbox() {
        commit(placed("a", 1));
        ManualSink sink = new ManualSink();
        OutboxRelay relay = relay(stores(), sink);
        ManualSink.Call call = sink.next();

        Await.done(relay.closeAsync(Duration.ZERO));

        Await.until("the call is cancelled", call.stage()::isCancelled);
        assertThat(stores().outbox().size()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHandlerMayCloseItsOwnRelay(boolean inline) {
        SubscriptionOptions options = SubscriptionOptions.named("closer");
        AtomicReference<OutboxRelay> relay = new AtomicReference<>();
        relay.set(relay(
                stores(),
                subscribed(
                        inline ? options.inline() : options,
                        event -> relay.get().close())));

        commit(placed("a", 1));

        awaitEmptyOutbox();
        Await.until("it has closed", () -> !relay.get().stats().active());
    }

    private EventBus subscribed(SubscriptionOptions options, EventHandler<DomainEvent> handler) {
        EventBus bus = bus(stores());
        bus.subscribeAll(options, handler);
        return bus;
    }

    private static List<DomainEvent> events(int count, IntFunction<String> aggregate) {
        return IntStream.range(0, count)
                .<DomainEvent>mapToObj(i -> placed(aggregate.apply(i), i))
                .toList();
    }

    private void assertDeliveredOnceInOrder(List<DomainEvent> events) {
        awaitEmptyOutbox();
        assertThat(versionsByAggregate(recorder.events())).isEqualTo(versionsByAggregate(events));
    }
}
