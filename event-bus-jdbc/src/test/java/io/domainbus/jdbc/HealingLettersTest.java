package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.jdbc.DurableSubscriptionContract.assertInOrder;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Letters heal on any instance, and an operator needs nothing but SQL. */
class HealingLettersTest extends InstancesTest {
    private static final RetryPolicy ONE_RETRY =
            RetryPolicy.fixed(Duration.ZERO, 1).abortOn(IllegalStateException.class);

    private final Map<DomainEvent, Exception> failures = new ConcurrentHashMap<>();
    private final List<DomainEvent> events = events(3, 1);

    /** Its claims are short, so it looks for letters to revive each second, and not every five. */
    private Instance brisk() {
        return new Instance(stores -> stores.leaseLength(Duration.ofSeconds(1)));
    }

    private Instance failingAt(DomainEvent poison, Exception error, SubscriptionOptions options) {
        return failingAt(new Instance(), poison, error, options);
    }

    private Instance failingAt(Instance instance, DomainEvent poison, Exception error, SubscriptionOptions options) {
        failures.put(poison, error);
        return instance.with(Placed.class, options.retry(ONE_RETRY), event -> {
                    Exception failure = failures.get(event);
                    if (failure != null) {
                        throw failure;
                    }
                    mail.handle(event);
                })
                .start();
    }

    private Instance withLetters(Exception error) {
        Instance instance = failingAt(events.get(0), error, named("mail"));
        commit(events);
        return instance.drain();
    }

    private long secondsUntilDue() {
        return Long.parseLong(
                        database.column(TestDatabase.expand("SELECT max(due_at) - {now} FROM domainbus_dead_letters"))
                                .get(0))
                / 1000;
    }

    private void letTimePass() {
        database.execute("UPDATE domainbus_dead_letters SET due_at = due_at - 3600000");
    }

    @Test
    void aLetterComesDueLaterEachTimeAndHealsOnAnInstanceWithoutARelay() {
        Instance first = withLetters(new IOException("down"));
        assertThat(secondsUntilDue()).isBetween(10L, 30L);

        letTimePass();
        Await.until("it has failed again", () -> database.count("domainbus_dead_letters WHERE retry_count = 3") == 1);
        assertThat(secondsUntilDue()).isBetween(40L, 60L);
        first.stop();
        new Instance().with("mail", search);
        letTimePass();

        assertThat(search.await(3)).isEqualTo(events);
    }

    @Test
    void oneLetterThatHealsBringsTheOthersForward() {
        List<DomainEvent> many = events(200, 200);
        many.forEach(event -> failures.put(event, new IOException("down")));
        Instance instance = failingAt(many.get(0), new IOException("down"), named("mail"));
        commit(many);
        instance.drain();
        database.execute("UPDATE domainbus_dead_letters SET due_at = due_at + 3600000");

        failures.clear();
        database.execute("UPDATE domainbus_dead_letters SET due_at = 0 WHERE aggregate_id = 'order-7'");

        assertInOrder(mail, many);
    }

    @Test
    void anErrorThatIsNotRetriedWaitsForAPersonThroughARestart() {
        withLetters(new IllegalStateException("for good")).stop();
        Instance next = brisk().with("mail", mail).start();
        DomainEvent other = placed("other", 1);
        stores().deadLetters()
                .add(new DeadLetter("mail", other, Optional.empty(), Instant.EPOCH, 0, 0, true, Map.of()));

        assertThat(mail.await(1)).containsExactly(other);
        assertThat(next.bus.subscription("mail").orElseThrow().stalled(1))
                .singleElement()
                .matches(stall -> stall.event().equals(events.get(0))
                        && stall.nextAttempt().isEmpty()
                        && stall.waiting() == 2);
    }

    @Test
    void settingTheTimeInSqlIsARedriveAndOneThatFailsIsNotRepeated() {
        withLetters(new IllegalStateException("for good"));
        String redrive =
                "UPDATE domainbus_dead_letters SET due_at = 0 WHERE subscription = 'mail' AND aggregate_id = 'order-0'";

        database.execute(redrive);
        Await.until("none is due", () -> database.count("domainbus_dead_letters WHERE due_at IS NOT NULL") == 0);
        assertThat(stores().deadLetters().list("mail", 1).get(0).retryCount()).isOne();
        failures.clear();
        database.execute(redrive);

        assertThat(mail.await(3)).isEqualTo(events);
    }

    @Test
    void deletingInSqlIsADiscardWhichReleasesThoseBehind() {
        Instance instance = failingAt(brisk(), events.get(0), new IllegalStateException("for good"), named("mail"));
        commit(events);
        instance.drain();

        database.execute("DELETE FROM domainbus_dead_letters WHERE event_id = '"
                + events.get(0).eventId() + "'");

        assertThat(mail.await(2)).isEqualTo(events.subList(1, 3));
    }

    @Test
    void whereNothingIsParkedOnlyTheLettersThatAreDueHeal() {
        failures.put(events.get(1), new IOException("down"));
        Instance instance = failingAt(
                events.get(0),
                new IllegalStateException("for good"),
                named("mail").continueAfterDeadLetter());
        commit(events);
        instance.drain();

        failures.clear();
        letTimePass();

        Await.until("one is left", () -> stores().deadLetters().size() == 1);
        Await.done(instance.bus.whenIdle());
        assertThat(mail.events()).containsExactly(events.get(2), events.get(1));
    }

    @Test
    void aRedriveWorksOnceTheRelayHasClosedAndACloseReportsNoStoredLetter() {
        Instance instance = withLetters(new IllegalStateException("for good"));
        instance.relay.close();
        Subscription subscription = instance.bus.subscription("mail").orElseThrow();
        failures.put(events.get(2), failures.remove(events.get(0)));

        assertThatThrownBy(() -> Await.done(subscription.redrive("order-0"))).hasMessageContaining("for good");

        assertThat(mail.events()).isEqualTo(events.subList(0, 2));
        assertThat(Await.done(instance.bus.closeAsync(NEVER)).undelivered()).isEmpty();
        assertThat(stores().deadLetters().size()).isOne();
    }

    @Test
    void aRedriveAndADiscardWaitForTheInstanceThatIsRunningTheLetter() {
        Instance first = withLetters(new IllegalStateException("for good"));
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Instance second = new Instance().with("mail", event -> {
            search.handle(event);
            gate.get();
        });
        CompletionStage<Void> running =
                second.bus.subscription("mail").orElseThrow().redrive("order-0");
        search.await(1);
        Subscription waiting = first.bus.subscription("mail").orElseThrow();

        CompletionStage<Void> discard = waiting.discard(events.get(0).eventId());
        CompletionStage<Void> redrive = waiting.redrive("order-0");
        commit(placed("other", 1));
        mail.await(1);
        assertThat(discard).isNotDone();
        gate.complete(null);

        Await.done(running);
        Await.done(redrive);
        assertThatThrownBy(() -> Await.done(discard)).hasCauseInstanceOf(NoSuchElementException.class);
        assertThat(Stream.concat(
                        search.events().stream(), mail.events().stream().skip(1)))
                .containsExactlyInAnyOrderElementsOf(events);
    }

    @Test
    void theViewsShowTimesAndPayloadsAsText() {
        DomainEvent event = new Placed(EventMetadata.of("a", 1), "crème brûlée");
        commit(event);
        assertShown("domainbus_outbox_view");

        failingAt(event, new IOException("down"), named("mail")).drain();

        assertShown("domainbus_log_view");
        assertShown("domainbus_dead_letters_view");
        assertThat(database.column("SELECT due FROM domainbus_dead_letters_view")
                        .get(0))
                .matches("20..-..-.. ..:..:...*");
    }

    private void assertShown(String view) {
        assertThat(database.column("SELECT payload FROM " + view)).containsExactly("{\"item\":\"crème brûlée\"}");
        assertThat(database.column("SELECT occurred FROM " + view).get(0)).matches("20..-..-.. ..:..:...*");
    }
}
