package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What an operator sees of durable subscriptions, and can do to them. */
class OperatingSubscriptionsTest extends InstancesTest {
    private final LogLines log = closeLater(new LogLines());

    @Test
    void theListTellsEachOnesLagHolderAndLetters() {
        Instance instance = new Instance();
        instance.bus.subscribeAsync(
                Placed.class,
                named("stuck").concurrency(2).retry(RetryPolicy.none()),
                event -> switch (event.aggregateId()) {
                    case "hung" -> new CompletableFuture<>();
                    case "bad" -> CompletableFuture.failedFuture(new IOException("down"));
                    default -> CompletableFuture.completedFuture(null);
                });
        instance.with("mail", mail).start();
        Clock hourAgo = Clock.offset(Clock.systemUTC(), Duration.ofHours(-1));

        commit(
                new Placed(EventMetadata.of("hung", 1, hourAgo), "teapot"),
                placed("bad", 1),
                placed("hung", 2),
                placed("fine", 1));

        Await.until(
                "only one aggregate is left",
                () -> stored("stuck").lagEvents() == 2 && stored("mail").lagEvents() == 0);
        assertThat(stores().outbox().size()).isEqualTo(2);
        assertThat(stored("stuck").lagTime()).isBetween(Duration.ofHours(1), Duration.ofHours(2));
        assertThat(stored("stuck").letters()).isOne();
        assertThat(stored("stuck").holder().orElseThrow())
                .contains(":" + ProcessHandle.current().pid() + ":");
        assertThat(stored("mail").lagTime()).isZero();
        assertThat(instance.relay.whenDrained()).isNotDone();
    }

    @Test
    void oneThatHasWorkAndStandsStillIsReportedWithTheReason() {
        Instance instance = impatient(stores -> stores);
        instance.bus.subscribeAsync(Placed.class, named("mail"), event -> new CompletableFuture<>());
        instance.start();
        DomainEvent event = placed("a", 1);

        commit(event);

        Await.until(
                "it is reported",
                () -> log.has("'mail' is unwell", event.eventId().toString(), "running for"));
    }

    @Test
    void anAbsentNameIsLoudAndKeepsItsEventsUntilItIsRetired() {
        new Instance().with("mail", mail).with("search", search).start().stop();
        Instance running = trimming().with("mail", mail).start();
        commit(events(10, 2));
        running.drain();

        Await.until("it is reported", () -> log.has("'search' is unwell", "No instance subscribes it", "retire it"));
        assertThat(stored("search")).matches(it -> !it.present() && it.holder().isEmpty() && it.lagEvents() == 10);
        assertThat(database.count("domainbus_log")).isEqualTo(10);

        stores().subscriptions().retire("search");

        Await.until("the log is trimmed", () -> database.count("domainbus_log") == 0);
        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactly("mail");
    }

    @Test
    void aNameThatIsSubscribedOrUnknownCannotBeRetired() {
        new Instance().with("mail", mail).start();

        assertThatIllegalStateException()
                .isThrownBy(() -> stores().subscriptions().retire("mail"))
                .withMessageContaining("subscribes it");
        assertThatThrownBy(() -> stores().subscriptions().retire("typo")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void afterAWeekOfAbsenceItStopsHoldingTheLogAndIsToldWhatItMissed() {
        new Instance().with("search", search).start().stop();
        Instance running = trimming().with("mail", mail).start();
        commit(events(10, 2));
        running.drain();

        database.execute("UPDATE domainbus_subscriptions SET absent_millis = %d WHERE name = 'search'"
                .formatted(Duration.ofDays(7).toMillis()));
        Await.until(
                "it is given up", () -> log.has("'search'", "no longer kept") && database.count("domainbus_log") == 0);
        Instance back = new Instance().with("search", search).start();
        DomainEvent fresh = placed("fresh", 1);
        commit(fresh);
        back.drain();

        assertThat(search.events()).containsExactly(fresh);
        assertThat(log.has("'search' has missed up to 10 events")).isTrue();
        Await.until("it is recorded", () -> stored("search").missed() == 10);
        Await.until(
                "the health shows it",
                () -> back.bus.health().subscription("search").stream()
                        .flatMap(it -> it.problems().stream())
                        .anyMatch(problem -> problem.reason().contains("Up to 10 events")));
    }

    @Test
    void theLogIsKeptForTheRetentionAfterTheLastHasPassed() {
        Instance instance = new Instance(stores -> stores.leaseLength(SHORT_LEASE))
                .with("mail", mail)
                .start();
        commit(events(10, 2));
        Await.until("they are passed", () -> database.count("domainbus_passed WHERE position = 10") == 1);
        database.execute("UPDATE domainbus_passed SET passed_at = passed_at - "
                + Duration.ofMinutes(61).toMillis());

        commit(events(3, 1));
        instance.drain();

        Await.until("the older ones are trimmed", () -> database.count("domainbus_log") <= 3);
        Await.until("the others are passed", () -> database.count("domainbus_passed WHERE position = 13") == 1);
        assertThat(database.count("domainbus_log")).isEqualTo(3);
    }

    @Test
    void aReplayTakesEffectAgainFromATimeOnForOneSubscription() {
        Instance instance = new Instance().with("mail", mail);
        instance.stores.subscribe(instance.bus, Placed.class, named("search"), (event, tx) -> search.handle(event));
        Instant noon = Instant.parse("2027-01-01T12:00:00.5Z");
        List<DomainEvent> events = IntStream.rangeClosed(-1, 1)
                .<DomainEvent>mapToObj(i -> new Placed(
                        EventMetadata.of("a", i + 2, Clock.fixed(noon.plusMillis(i), ZoneOffset.UTC)), "cup"))
                .toList();
        commit(events);
        instance.start().drain();

        stores().subscriptions().replay("search", noon);
        instance.drain();

        assertThat(search.events()).map(DomainEvent::aggregateVersion).containsExactly(1L, 2L, 3L, 2L, 3L);
        assertThat(mail.events()).isEqualTo(events);
    }

    @Test
    void whenDrainedWaitsForFollowUpsThroughTheOutboxAndFailsOnceTheRelayHasClosed() {
        Instance instance = new Instance().with(Shipped.class, named("mail"), mail);
        instance.stores.subscribe(
                instance.bus,
                Placed.class,
                named("shipping"),
                (event, tx) -> tx.publish(shipped(event.aggregateId(), 9)));
        instance.start();

        commit(events(40, 40));
        instance.drain();

        assertThat(mail.events()).hasSize(40);
        instance.stop();
        assertThatThrownBy(instance::drain).hasCauseInstanceOf(BusClosedException.class);
    }

    @Test
    void subscriptionsAtTheEndShareOneDecodeAndOneSetOfStatements() {
        Map<String, AtomicInteger> loans = new ConcurrentHashMap<>();
        JdbcStores stores = countingByThread(loans);
        EventBus bus = bus(stores);
        IntStream.range(0, 40).forEach(i -> bus.subscribeAll(named("handler-" + i), mail));
        OutboxRelay relay = relay(stores, bus);
        commit(placed("a", 1));
        Await.done(relay.whenDrained());

        loans.clear();
        Await.until(
                "it has polled ten times",
                () -> loans.getOrDefault("domainbus-outbox-relay", new AtomicInteger())
                                .get()
                        >= 10);

        assertThat(loans.values().stream().mapToInt(AtomicInteger::get).sum()).isLessThan(80);
        assertThat(mail.events())
                .hasSize(40)
                .allMatch(event -> event == mail.events().get(0));
    }

    @Test
    void takingOverManySubscriptionsCostsNoQueryForEachAggregate() {
        Map<String, AtomicInteger> loans = new ConcurrentHashMap<>();
        JdbcStores stores = countingByThread(loans);
        EventBus bus = bus(stores);
        IntStream.range(0, 8).forEach(i -> bus.subscribeAll(named("handler-" + i), mail));
        commit(events(2_000, 2_000));

        Await.done(relay(stores, bus).whenDrained());

        assertThat(mail.events()).hasSize(8 * 2_000);
        assertThat(loans.get("domainbus-store-worker")).hasValueLessThan(1_500);
    }

    private JdbcStores countingByThread(Map<String, AtomicInteger> loans) {
        return JdbcStores.builder(new DelegatingDataSource(database.pool) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        loans.computeIfAbsent(Thread.currentThread().getName(), name -> new AtomicInteger())
                                .incrementAndGet();
                        return super.getConnection();
                    }
                })
                .codec(TestDatabase.CODEC)
                .build();
    }

    private Instance trimming() {
        return impatient(
                stores -> stores.leaseLength(SHORT_LEASE.multipliedBy(2)).retention(Duration.ZERO));
    }
}
