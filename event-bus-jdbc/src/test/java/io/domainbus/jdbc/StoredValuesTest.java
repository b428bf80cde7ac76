package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What goes through the outbox and the log into a letter comes back as it was. */
class StoredValuesTest extends DatabaseTest {
    /** The last two make the longest keys, in characters and in bytes. */
    private static final List<String> NAMES =
            List.of("order-1", "Order-1", "order-1 ", "ordér-1", "😀", "😁", "x" + "\0".repeat(200), "␛".repeat(200));

    @Test
    void namesAndAggregatesThatACollationWouldConfuseStayApart() {
        List<Placed> events = NAMES.stream().map(name -> placed(name, 1)).toList();

        failIn(NAMES, events);

        assertThat(stores().subscriptions().list())
                .map(StoredSubscription::name)
                .containsExactlyInAnyOrderElementsOf(NAMES);
        assertThat(NAMES)
                .allSatisfy(name -> assertThat(stores().deadLetters().list(name, 100))
                        .allMatch(letter -> letter.error().isPresent(), "is not parked behind another aggregate")
                        .map(DeadLetter::event)
                        .containsExactlyInAnyOrderElementsOf(events));
    }

    @Test
    void eventsOfAMegabyteFitMoreThanAStatementsWorthAtATime() {
        String item = "😀" + "'".repeat(999_000);
        List<Placed> events = Stream.iterate(0, i -> i < 20, i -> i + 1)
                .map(version -> new Placed(EventMetadata.of("a", version), item))
                .toList();

        failIn(List.of("mail"), events);

        assertThat(stores().deadLetters().list("mail", 100))
                .map(letter -> events.indexOf(letter.event()))
                .isSorted()
                .hasSize(20)
                .doesNotContain(-1);
    }

    @Test
    void theViewsBearAnyTimeAndTheClockIsTheEpochs() {
        Stream.of(Instant.MIN, Instant.MAX, Instant.parse("2040-01-02T03:04:05Z"))
                .forEach(time ->
                        commit(new Placed(new EventMetadata(UUID.randomUUID(), "a", 1, time, "c", null, null), "😀")));

        assertThat(database.column("SELECT count(occurred) FROM domainbus_outbox_view"))
                .containsExactly("1");
        assertThat(database.column("SELECT payload FROM domainbus_outbox_view"))
                .hasSize(3)
                .allMatch(payload -> payload.startsWith("{\"item\":"));
        assertThat(Long.parseLong(
                        database.column(TestDatabase.expand("SELECT {now}")).get(0)))
                .isCloseTo(
                        System.currentTimeMillis(), within(Duration.ofMinutes(5).toMillis()));
    }

    private void failIn(List<String> subscriptions, List<Placed> events) {
        EventBus bus = bus(stores());
        subscriptions.forEach(name -> bus.subscribeAll(named(name).retry(RetryPolicy.none()), event -> {
            throw new IOException("😀".repeat(40_000));
        }));
        relay(stores(), bus);
        commit(events);
        awaitEmptyOutbox();
    }
}
