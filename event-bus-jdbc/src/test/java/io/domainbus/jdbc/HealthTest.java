package io.domainbus.jdbc;

import static io.domainbus.Health.Problem.Kind.ABSENT;
import static io.domainbus.Health.Problem.Kind.BEHIND;
import static io.domainbus.Health.Problem.Kind.HOLDING_LETTERS;
import static io.domainbus.Health.Problem.Kind.HUNG;
import static io.domainbus.Health.Problem.Kind.OUT_OF_TOUCH;
import static io.domainbus.Health.Problem.Kind.WITHOUT_HOLDER;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.HandlerError;
import io.domainbus.Health;
import io.domainbus.Health.Problem;
import io.domainbus.RetryPolicy;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.core.JdkEventBus;
import io.domainbus.spi.Operable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What the bus's health says of the outbox and its subscriptions, on any instance. */
class HealthTest extends InstancesTest {
    private final LogLines log = closeLater(new LogLines());

    @Test
    void aHungSubscriptionIsBehindForEveryInstanceAndHungForItsOwn() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Instance holder = impatient(UnaryOperator.identity());
        holder.bus.subscribeAsync(Placed.class, named("mail"), event -> gate);
        holder.start();
        Instance other =
                impatient(UnaryOperator.identity()).with("search", search).start();

        commit(events(10, 1));

        awaitProblems(holder.bus, "mail", HUNG, BEHIND);
        awaitProblems(other.bus, "mail", BEHIND);
        Await.until("the lag is saved", () -> of(other.bus, "mail").lag().events() == 10);
        assertThat(of(other.bus, "mail").holder())
                .isEqualTo(stored("mail").holder())
                .isPresent();
        assertThat(outbox(other.bus).backlog().events()).isEqualTo(10);
        assertThat(outbox(other.bus).backlog().time()).isPositive();
        awaitProblems(holder.bus, "search");

        gate.complete(null);
        other.drain();
        Await.until(
                "none lags",
                () -> other.bus.health().subscriptions().stream()
                        .allMatch(each -> each.lag().equals(Health.Lag.NONE)));
        Await.until("no backlog is left", () -> outbox(other.bus).backlog().equals(Health.Lag.NONE));
    }

    @Test
    void lettersShowEverywhereExceptThoseOfASubscriptionOnEveryInstance() {
        EventHandler<DomainEvent> failing = event -> {
            throw new IOException("down");
        };
        Instance holder = new Instance()
                .with(Placed.class, named("mail").retry(RetryPolicy.none()), failing)
                .with(Placed.class, named("cache").onEveryInstance().retry(RetryPolicy.none()), failing)
                .start();
        Instance other = new Instance()
                .with(Placed.class, named("cache").onEveryInstance(), search)
                .start();

        commit(events(3, 1));
        holder.drain();

        awaitProblems(other.bus, "mail", HOLDING_LETTERS);
        Await.until(
                "all are counted",
                () -> of(holder.bus, "cache").letters() == 3
                        && of(other.bus, "mail").letters() == 3);
        assertThat(of(other.bus, "cache").letters()).isZero();
    }

    @Test
    void storedLettersKeepTheirAgeThroughARestart() {
        Instant dayAgo = Instant.now().minus(Duration.ofDays(1));
        HandlerError error = new HandlerError("mail", "placed", UUID.randomUUID(), "Refusal", "no such address", "");
        List<DomainEvent> events = events(2, 2);
        for (int i = 0; i < 2; i++) {
            stores().deadLetters()
                    .add(new DeadLetter(
                            "mail", events.get(i), Optional.of(error), dayAgo.plusSeconds(i), 0, 0, false, Map.of()));
        }

        Instance restarted = new Instance().with("mail", mail).start();

        awaitProblems(restarted.bus, "mail", HOLDING_LETTERS);
        assertThat(of(restarted.bus, "mail").problems().get(0).since()).isEqualTo(dayAgo);
    }

    @Test
    void anAbsentNameIsUnwellUntilItIsRetiredThroughTheBus() {
        new Instance().with("search", search).start().stop();
        Instance running = impatient(stores -> stores.leaseLength(SHORT_LEASE)).start();
        commit(events(4, 1));

        awaitProblems(running.bus, "search", ABSENT);
        assertThat(of(running.bus, "search").problems().get(0).since())
                .isEqualTo(stored("search").lastSeen());

        ((Operable) running.bus).durableSubscriptions().orElseThrow().retire("search");
        Await.until("it is gone", () -> running.bus.health().subscriptions().isEmpty());
    }

    @Test
    void aProcessThatOnlyRelaysToASinkLogsAnAbsentNameToo() {
        new Instance().with("search", search).start().stop();
        database.execute("UPDATE domainbus_subscriptions SET seen_at = 0, absent_millis = 60000");

        relay(stores(), events -> CompletableFuture.completedFuture(null));

        Await.until("it is logged", () -> log.has("'search' is unwell", "No instance subscribes it"));
    }

    @Test
    void aNameThatIsSubscribedAndNotRunIsWithoutAHolder() {
        new Instance().with("search", search).start().stop();
        database.execute(
                "INSERT INTO domainbus_instances (id, expires_at, knows) VALUES ('frozen', 99999999999999, '')");
        database.execute("""
                INSERT INTO domainbus_declarations (instance, name_key, formerly, takes)
                SELECT 'frozen', name_key, '', '' FROM domainbus_subscriptions""");

        awaitProblems(impatient(UnaryOperator.identity()).start().bus, "search", WITHOUT_HOLDER);
    }

    @Test
    void aDatabaseThatHangsHoldsUpNoCallerAndIsOutOfTouchUntilItAnswers() {
        AtomicReference<CompletableFuture<Void>> answer =
                new AtomicReference<>(CompletableFuture.completedFuture(null));
        JdbcStores stores = JdbcStores.builder(new DelegatingDataSource(database.pool) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        answer.get().join();
                        return super.getConnection();
                    }
                })
                .codec(TestDatabase.CODEC)
                .build();
        EventBus bus = closeLater(JdkEventBus.builder()
                .deadLetters(stores.deadLetters())
                .unwellAfter(IMPATIENCE)
                .build());
        relay(stores, bus);
        closeLater(() -> answer.get().complete(null));

        answer.set(new CompletableFuture<>());

        Await.until(
                "both stores are reported",
                () -> bus.health().sources().stream()
                                .filter(source -> kinds(source).equals(List.of(OUT_OF_TOUCH)))
                                .count()
                        == 2);
        answer.get().complete(null);
        Await.until("it is well", () -> bus.health().isWell());
        assertThat(bus.health().sources()).map(Health.OfSource::name).contains("outbox");
    }

    private static void awaitProblems(EventBus bus, String name, Problem.Kind... kinds) {
        Await.until(
                name + " has " + List.of(kinds),
                () -> bus.health()
                        .subscription(name)
                        .filter(found -> kinds(found).equals(List.of(kinds)))
                        .isPresent());
    }

    private static List<Problem.Kind> kinds(Health.Part part) {
        return part.problems().stream().map(Problem::kind).toList();
    }

    private static Health.OfSubscription of(EventBus bus, String name) {
        return bus.health().subscription(name).orElseThrow();
    }

    private static Health.OfSource outbox(EventBus bus) {
        return bus.health().sources().get(0);
    }
}
