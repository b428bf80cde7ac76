package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.UndecodableEventException;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.core.JdkEventBus;
import io.domainbus.core.support.JdkScheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold while subscriptions and their follow-ups move between instances. */
class HandOverTest extends DatabaseTest {
    private final Recorder audit = new Recorder();

    @Test
    void threeVersionsThatTakeDifferentEventsPassAnAggregateRound() {
        List<Node> nodes = Stream.of(Placed.class, Paid.class, Shipped.class)
                .map(type -> {
                    Node node = closeLater(Node.of(database.stores()));
                    node.bus().subscribe(type, named("audit"), audit);
                    return node;
                })
                .toList();
        List<DomainEvent> events = List.of(shipped("a", 1), placed("a", 2), paid("a", 3));

        commit(events);

        Await.done(nodes.get(0).relay().whenDrained());
        assertThat(audit.events()).isEqualTo(events);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEventWaitsAWhileForTheOnlyVersionThatTakesItToGetBackInTouch(boolean returns) {
        Node old = closeLater(Node.of(database.stores()));
        old.bus().subscribe(Placed.class, named("audit"), audit);
        FaultyDataSource source = new FaultyDataSource(database.pool);
        Node added = closeLater(
                Node.of(JdbcStores.builder(source).codec(TestDatabase.CODEC).leaseLength(Duration.ofSeconds(1))));
        closeLater(source);
        added.bus().subscribeAll(named("audit"), audit);
        added.bus().subscribeAll(named("probe"), event -> {});
        source.freeze();
        old.bus().subscribeAll(named("probe"), event -> {});
        Await.until(
                "the old one has taken over",
                () -> database.count("domainbus_subscriptions") == 2
                        && database.column("SELECT DISTINCT holder FROM domainbus_subscriptions")
                                        .size()
                                == 1);
        DomainEvent awaited = paid("a", 1);
        DomainEvent behind = placed("a", 2);
        DomainEvent other = placed("b", 1);

        commit(awaited, behind, other);

        assertThat(audit.await(1)).containsExactly(other);
        if (returns) {
            source.mend();
            assertThat(audit.await(3)).containsExactly(other, awaited, behind);
        } else {
            database.execute("UPDATE domainbus_instances SET expires_at = expires_at - 60000 WHERE expires_at < "
                    + System.currentTimeMillis());
            assertThat(audit.await(2)).containsExactly(other, behind);
            String advice = "replay it from " + awaited.metadata().occurredAt();
            Await.until(
                    "it says what it has passed over",
                    () -> old.bus()
                            .health()
                            .parts()
                            .flatMap(part -> part.problems().stream())
                            .anyMatch(problem -> problem.reason().contains(advice)));
        }
    }

    @Test
    void aFollowUpDoesNotOvertakeALetterThatTheLastHolderOfItsCauseHasLeft() {
        Node next = closeLater(Node.of(database.stores()));
        next.bus().subscribe(Paid.class, named("receipts"), audit);
        Await.done(next.bus().whenIdle());
        Node first = closeLater(Node.of(database.stores()));
        first.bus().subscribe(Paid.class, named("receipts"), event -> {
            throw new IOException("The printer is away");
        });
        Subscription leaving = bill(first);
        commit(placed("a", 1));
        Await.done(first.relay().whenDrained());
        leaving.close();

        bill(next);
        commit(placed("a", 2));

        Await.done(next.relay().whenDrained());
        assertThat(audit.events()).isEmpty();
        Await.done(next.bus().subscription("receipts").orElseThrow().redriveAll());
        assertThat(audit.events()).extracting(DomainEvent::aggregateVersion).containsExactly(1L, 2L);
    }

    @Test
    void anEventWhoseFollowUpWasAbandonedIsRepeatedWithoutWaitingForAHandOver() {
        AtomicLong skipped = new AtomicLong();
        JdkScheduler real = new JdkScheduler(true);
        closeLater(real);
        BusScheduler skipping = Stand.in(
                BusScheduler.class,
                real,
                (method, call) ->
                        method.equals("nanoTime") ? (Object) (System.nanoTime() + skipped.get()) : call.proceed());
        Node node = closeLater(Node.of(database.stores(), JdkEventBus.builder().scheduler(skipping)));
        CompletableFuture<Void> started = new CompletableFuture<>();
        Subscription hanging = node.bus().subscribeAsync(Paid.class, named("receipts"), event -> {
            started.complete(null);
            return new CompletableFuture<>();
        });
        bill(node);
        commit(placed("a", 1));
        Await.done(started);
        Await.done(hanging.closeAsync(Duration.ZERO));
        node.bus().subscribe(Paid.class, named("receipts"), audit);
        Await.done(node.bus().whenIdle());

        skipped.set(EventBus.DEFAULT_GRACE.toNanos());

        Await.done(node.relay().whenDrained());
        assertThat(audit.events()).extracting(DomainEvent::aggregateVersion).containsExactly(1L);
    }

    @Test
    void aCleanStopWaitsForTheFollowUpsOfARedriveSoThatItsLetterIsNotRepeated() {
        Node node = closeLater(Node.of(database.stores()));
        CompletableFuture<Void> printed = new CompletableFuture<>();
        node.bus().subscribeAsync(Paid.class, named("receipts"), event -> printed);
        Subscription broken = node.bus().subscribe(Placed.class, named("billing"), event -> {
            throw new IOException("The bank is away");
        });
        commit(placed("a", 1));
        Await.done(node.relay().whenDrained());
        broken.close();
        Subscription billing = bill(node);
        var unused = billing.redriveAll();
        Await.until("the letter is handled", () -> billing.stats().handled() == 1);

        CompletableFuture<?> closed = billing.closeAsync(NEVER).toCompletableFuture();
        Await.until("it has let go", () -> database.count("domainbus_declarations") == 1);
        commit(shipped("b", 1));
        Await.done(node.relay().whenDrained());
        printed.complete(null);

        Await.done(closed);
        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void aLetterThatAnOlderVersionFailsToDecodeHealsAlsoAfterALaterOneHas() {
        Node node = closeLater(Node.of(database.stores().leaseLength(Duration.ofSeconds(1))));
        Subscription broken = node.bus()
                .subscribeAll(named("audit").retry(RetryPolicy.none().abortOn(IOException.class)), event -> {
                    throw new IOException("The archive is away");
                });
        commit(placed("a", 1), placed("b", 1));
        Await.done(node.relay().whenDrained());
        broken.close();
        node.bus().subscribeAll(named("audit"), audit);

        failToDecode("b");
        audit.await(1);
        failToDecode("a");

        assertThat(audit.await(2)).extracting(DomainEvent::aggregateId).containsExactly("b", "a");
    }

    @Test
    void anErrorInDecodingOneSubscriptionsEventHoldsUpNoOther() {
        EventCodec codec = Stand.in(EventCodec.class, TestDatabase.CODEC, (method, call) -> {
            if (method.equals("decode")
                    && ((EncodedEvent) call.arguments()[0]).name().equals("order.paid")) {
                throw new OutOfMemoryError("The event is too large");
            }
            return call.proceed();
        });
        Node node = closeLater(Node.of(database.stores().codec(codec)));
        node.bus().subscribe(Paid.class, named("receipts"), event -> {});
        node.bus().subscribe(Placed.class, named("audit"), audit);
        List<DomainEvent> events = IntStream.range(0, 2_000)
                .<DomainEvent>mapToObj(i -> placed("b", i))
                .toList();

        commit(Stream.concat(Stream.of(paid("a", 1)), events.stream()).toList());

        assertThat(audit.await(events.size())).isEqualTo(events);
    }

    private void failToDecode(String aggregateId) {
        database.execute("UPDATE domainbus_dead_letters SET error_type = '%s', due_at = NULL WHERE aggregate_id = '%s'"
                .formatted(UndecodableEventException.class.getName(), aggregateId));
    }

    private static Subscription bill(Node node) {
        return node.bus()
                .subscribe(
                        Placed.class,
                        named("billing"),
                        event -> node.bus().publish(paid(event.aggregateId(), event.aggregateVersion())));
    }
}
