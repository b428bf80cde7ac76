package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.contract.OrderEvent.Paid;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

class OutageTest extends DatabaseTest {
    @Test
    void anOutageIsLoggedOnceAndWhatSettledMeanwhileIsNotRepeated() {
        LogLines log = closeLater(new LogLines());
        FaultyDataSource source = new FaultyDataSource(database.pool);
        ManualSink sink = new ManualSink();
        commit(placed("a", 1));
        relay(
                JdbcStores.builder(source)
                        .codec(TestDatabase.CODEC)
                        .leaseLength(NEVER)
                        .build(),
                sink);
        ManualSink.Call call = sink.next();

        source.cut();
        call.settle();
        DomainEvent next = placed("a", 2);
        commit(next);
        Await.until("it has tried several times", () -> source.refusalsOf("domainbus-outbox-keeper") >= 3);
        source.mend();

        ManualSink.Call after = sink.next();
        assertThat(after.events()).containsExactly(next);
        after.settle();
        awaitEmptyOutbox();
        Await.until("it has said so", () -> log.has("Able to keep"));
        assertThat(log.all())
                .filteredOn(line -> line.contains("lease and progress"))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("Cannot"),
                        line -> assertThat(line).startsWith("Able"));
    }

    @Test
    void anOutageLongerThanTheLeaseEndsWithTheRelayActiveAgain() {
        FaultyDataSource source = new FaultyDataSource(database.pool);
        Recorder sink = new Recorder();
        OutboxRelay relay = relay(
                JdbcStores.builder(source)
                        .codec(TestDatabase.CODEC)
                        .leaseLength(Duration.ofSeconds(1))
                        .pollInterval(NEVER)
                        .build(),
                sink);

        source.cut();
        Await.until("the lease has lapsed", () -> !relay.stats().active());
        commit(placed("a", 1));
        source.mend();

        assertThat(sink.await(1)).hasSize(1);
        awaitEmptyOutbox();
    }

    @Test
    void aRelayClosesDuringAnOutage() {
        FaultyDataSource source = new FaultyDataSource(database.pool);
        OutboxRelay relay =
                relay(JdbcStores.builder(source).codec(TestDatabase.CODEC).build(), new Recorder());

        source.cut();
        relay.close();

        assertThat(relay.stats().active()).isFalse();
    }

    /** Whoever owns the server allows this by naming a command that restarts it. */
    @Test
    @EnabledIf("io.domainbus.jdbc.TestDatabase#mayRestartServer")
    void aRestartOfTheServerUnderLoadLosesRepeatsAndReordersNothing() {
        Shop.createTables(database);
        Shop shop = closeLater(new Shop(database.pool));
        AtomicInteger leftAfterRestart = new AtomicInteger(Integer.MAX_VALUE);

        Race.run(4, thread -> {
            if (thread == 0) {
                try {
                    Await.until("events are flowing", () -> shop.relay.stats().relayed() > 200);
                    restartServerInATransaction(shop.stores);
                } finally {
                    leftAfterRestart.set(300);
                }
                return;
            }
            Random random = new Random(thread);
            while (leftAfterRestart.decrementAndGet() > 0) {
                try {
                    shop.pay(random);
                } catch (StoreException outage) {
                    // Only a writer that holds a connection at that moment meets it.
                }
            }
        });

        // The checks do not retry, and idle connections to the old server may still be in the pool.
        database.pool.getHikariPoolMXBean().softEvictConnections();
        shop.drainAndVerify(database);
    }

    /** The transaction must fail, and its payment, which no table notes, must never be shipped. */
    private static void restartServerInATransaction(JdbcStores stores) {
        assertThatThrownBy(() -> stores.useTransaction(tx -> {
                    tx.publish(new Paid(EventMetadata.of("cut-off", 1), 100));
                    TestDatabase.restartServer();
                }))
                .isInstanceOf(StoreException.class);
    }
}
