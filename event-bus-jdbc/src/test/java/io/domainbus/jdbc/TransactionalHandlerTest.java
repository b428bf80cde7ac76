package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionalHandlerTest extends DatabaseTest {
    @BeforeEach
    void createEffects() {
        database.execute("CREATE TABLE effects (aggregate_id TEXT)");
    }

    @Test
    void aRedeliveredEventTakesEffectOnceAndItsFollowUpWakesTheRelay() {
        EventBus bus = bus(stores());
        Recorder followUps = new Recorder();
        Subscription shipping = stores().subscribe(bus, Placed.class, named("shipping"), this::ship);
        bus.subscribe(Shipped.class, named("mail"), followUps);
        relay(stores(), bus);
        Placed event = placed("a", 1);

        commit(event, event, event);

        awaitEmptyOutbox();
        assertThat(shipping.stats().handled()).isEqualTo(3);
        assertThat(database.count("effects")).isOne();
        assertThat(followUps.events()).hasSize(1);
    }

    @Test
    void aFailedAttemptLeavesNoWriteNoEventAndNoMark() {
        EventBus bus = bus(stores());
        AtomicInteger attempts = new AtomicInteger();
        stores().subscribe(
                        bus,
                        Placed.class,
                        named("shipping").retry(RetryPolicy.fixed(Duration.ZERO, 2)),
                        (event, tx) -> {
                            ship(event, tx);
                            if (attempts.incrementAndGet() < 3) {
                                throw new IOException("not yet");
                            }
                        });

        Await.done(bus.publishAndSettle(List.of(placed("a", 1))));

        assertThat(attempts).hasValue(3);
        assertThat(database.count("effects")).isOne();
        assertThat(stores().outbox().size()).isOne();
    }

    @Test
    void theRetryPolicySeesTheHandlersOwnException() {
        EventBus bus = bus(stores());
        stores().subscribe(
                        bus,
                        Placed.class,
                        named("shipping").retry(RetryPolicy.defaults().abortOn(IOException.class)),
                        (event, tx) -> {
                            throw new IOException("for good");
                        });

        Await.done(bus.publishAndSettle(List.of(placed("a", 1))));

        DeadLetter letter = bus.deadLetters().list("shipping", 1).get(0);
        assertThat(letter.retryCount()).isZero();
        assertThat(letter.error().orElseThrow().type()).isEqualTo("java.io.IOException");
    }

    @Test
    void twoInstancesThatGetTheSameEventsAtOnceApplyEachOnce() {
        List<Placed> events =
                IntStream.range(0, 100).mapToObj(i -> placed("order-" + i, 1)).toList();
        List<EventBus> buses = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            JdbcStores instance = database.stores().build();
            buses.add(bus(instance));
            instance.subscribe(buses.get(i), Placed.class, named("shipping").concurrency(2), this::ship);
        }

        Race.run(2, instance -> Await.done(buses.get(instance).publishAndSettle(events)));

        assertThat(database.column("SELECT aggregate_id FROM effects"))
                .hasSize(100)
                .doesNotHaveDuplicates();
    }

    @Test
    void eachSubscriptionHasItsOwnMarksWhateverItsName() {
        EventBus bus = bus(stores());
        StoredTextTest.AWKWARD.forEach(name -> stores().subscribe(bus, Placed.class, named(name), this::ship));
        Placed event = placed("a", 1);

        Await.done(bus.publishAndSettle(List.of(event, event)));

        assertThat(database.count("effects")).isEqualTo(StoredTextTest.AWKWARD.size());
    }

    @Test
    void aSubscriptionWithoutANameIsRefused() {
        EventBus bus = closeLater(VertxEventBus.create());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> stores().subscribe(bus, Placed.class, SubscriptionOptions.defaults(), this::ship))
                .withMessageContaining("named");
    }

    @Test
    void aHandlerThatWouldCommitBeforeItsStageHasEndedIsRefused() {
        EventBus bus = bus(stores());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> stores().subscribe(bus, Placed.class, named("mail"), this::sendAsync))
                .withMessageContaining("sendAsync");
    }

    private CompletionStage<Void> sendAsync(Placed event, Tx tx) {
        return CompletableFuture.runAsync(() -> tx.publish(event));
    }

    private void ship(Placed event, Tx tx) throws SQLException {
        new Sql(tx.connection(), UnaryOperator.identity())
                .update("INSERT INTO effects VALUES (?)", event.aggregateId());
        tx.publish(shipped(event.aggregateId(), 2));
    }
}
