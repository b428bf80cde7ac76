package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class TakeoverTest extends DatabaseTest {
    private static final Duration SHORT_LEASE = Duration.ofMillis(1_500);

    private final Recorder first = new Recorder();
    private final Recorder second = new Recorder();

    @Test
    void oneRelayIsActiveAndACleanCloseHandsOverWithoutWaitingForTheLeaseOrAPoll() {
        JdbcStores stores =
                database.stores().pollInterval(NEVER).leaseLength(NEVER).build();
        OutboxRelay active = relay(stores, first);
        OutboxRelay standby = relay(stores, second);
        stores.useTransaction(tx -> tx.publish(placed("a", 1)));
        first.await(1);
        assertThat(active.stats().active()).isTrue();
        assertThat(standby.stats()).isEqualTo(new RelayStats(false, 0, 0, 0));

        active.close();
        DomainEvent next = placed("a", 2);
        stores.useTransaction(tx -> tx.publish(next));

        assertThat(second.await(1)).containsExactly(next);
        assertThat(first.events()).hasSize(1);
    }

    @Test
    void theLeaseOfACrashedOwnerLastsSixSecondsAtMost() {
        relay(stores(), first);

        String left = TestDatabase.expand("SELECT expires_at - {now} FROM domainbus_instances");

        assertThat(Long.parseLong(database.column(left).get(0))).isLessThanOrEqualTo(6_000);
    }

    @Test
    void aFrozenOwnerWithdrawsWhatHasNotStartedAndLaterStandsBy() {
        List<DomainEvent> events = List.of(placed("a", 1), placed("a", 2), placed("b", 1));
        commit(events);
        FaultyDataSource source = new FaultyDataSource(database.pool);
        JdbcStores frozen = JdbcStores.builder(source)
                .codec(TestDatabase.CODEC)
                .leaseLength(SHORT_LEASE)
                .build();
        EventBus bus = bus(frozen);
        Semaphore released = new Semaphore(0);
        bus.subscribeAll(named("all"), event -> {
            first.handle(event);
            released.acquire();
        });
        OutboxRelay old = relay(frozen, bus);
        closeLater(source);
        Await.until(
                "all are in the bus",
                () -> old.stats().inFlight() == 3 && first.events().size() == 1);

        source.freeze();
        EventBus next = bus(stores());
        next.subscribeAll(named("all"), second);
        OutboxRelay successor = relay(stores(), next);

        assertThat(second.await(3)).containsExactlyInAnyOrderElementsOf(events);
        assertThat(old.stats().active()).isFalse();
        source.mend();
        released.release(100);
        Await.done(bus.whenIdle());
        assertThat(first.events()).containsExactly(events.get(0));
        commit(placed("a", 3));
        assertThat(second.await(4)).hasSize(4);
        assertThat(successor.stats().active()).isTrue();
    }

    @Test
    void anOwnerThatDoesNotKnowItHasLostTheLeaseCannotAcknowledge() {
        commit(placed("a", 1));
        ManualSink sink = new ManualSink();
        OutboxRelay old = relay(database.stores().leaseLength(NEVER).build(), sink);
        ManualSink.Call call = sink.next();

        database.execute("INSERT INTO domainbus_instances VALUES ('another', 9000000000000000, '')");
        database.execute("UPDATE domainbus_subscriptions SET holder = 'another', tenure = 7");
        call.settle();

        Await.until("it has noticed", () -> !old.stats().active());
        assertThat(stores().outbox().size()).isOne();
        old.close();
        assertThat(database.column("SELECT holder FROM domainbus_subscriptions"))
                .containsExactly("another");
    }

    @Test
    void anInlineHandlerThatOutlastsTheLeaseDoesNotCostIt() {
        JdbcStores stores = database.stores().leaseLength(SHORT_LEASE).build();
        EventBus bus = bus(stores);
        Set<String> expiries = ConcurrentHashMap.newKeySet();
        bus.subscribeAll(named("slow").inline(), event -> {
            Await.until("the lease has been renewed for its whole length", () -> {
                expiries.addAll(database.column("SELECT expires_at FROM domainbus_instances"));
                return expiries.size() > 7;
            });
            first.handle(event);
        });
        relay(stores, bus);

        commit(placed("a", 1));

        awaitEmptyOutbox();
        assertThat(first.events()).isNotEmpty();
    }

    @Test
    void aRelayWhoseBusHasClosedLeavesTheLeaseToAnother() {
        JdbcStores stores = database.stores().leaseLength(SHORT_LEASE).build();
        EventBus bus = bus(stores);
        bus.subscribeAll(named("all"), first);
        relay(stores, bus);
        EventBus next = bus(stores());
        next.subscribeAll(named("all"), second);
        relay(stores(), next);

        bus.close();
        commit(placed("a", 1));

        assertThat(second.await(1)).hasSize(1);
    }

    @Test
    void handOversUnderLoadLoseRepeatAndReorderNothing() {
        Shop.createTables(database);
        Shop active = closeLater(new Shop(database.pool));
        Random random = new Random(3);

        for (int handOver = 0; handOver < 4; handOver++) {
            OutboxRelay leaving = active.relay;
            Shop standby = closeLater(new Shop(database.pool));
            Race.run(2, role -> {
                if (role == 0) {
                    do {
                        // A writer that never paused would keep SQLite's lock from the other instance.
                        Await.until(
                                "the relay has caught up",
                                () -> standby.stores.outbox().size() < 30);
                        standby.pay(random);
                    } while (!standby.relay.stats().active());
                } else {
                    Await.until(
                            "it is busy",
                            () -> leaving.stats().relayed() > 50
                                    || standby.relay.stats().active());
                    Await.done(leaving.closeAsync(Duration.ZERO));
                }
            });
            active = standby;
        }

        active.drainAndVerify(database);
    }
}
