package io.domainbus.contract;

import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetterQueue.Backlog;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.LetterFilter;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.spi.HandlerErrors;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every {@link DeadLetterQueue} promises. The events are {@link OrderEvent}s. */
public abstract class DeadLetterQueueContract {
    /** In whole microseconds, which is as fine as a database keeps time. */
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.123456Z");

    private final DomainEvent a1 = placed("a", 1);
    private final DomainEvent a2 = paid("a", 2);
    private final DomainEvent a3 = shipped("a", 3);
    private final DomainEvent b1 = placed("b", 1);
    private DeadLetterQueue queue;

    /** Returns an empty queue with room for 1,000 letters. Called once for each test, after all its set-up. */
    protected abstract DeadLetterQueue newQueue();

    private synchronized DeadLetterQueue queue() {
        if (queue == null) {
            queue = newQueue();
        }
        return queue;
    }

    @Test
    void startsEmpty() {
        assertThat(queue().size()).isZero();
        assertThat(queue().countsBySubscription()).isEmpty();
        assertThat(queue().list("mail", 10)).isEmpty();
        assertThat(queue().lettersOf("mail", "a", 10)).isEmpty();
        assertThat(queue().backlogs("mail")).isEmpty();
        assertThat(queue().find("mail", a1.eventId())).isEmpty();
        assertThat(queue().remove("mail", a1.eventId())).isFalse();
    }

    @Test
    void keepsEveryPartOfALetter() {
        DomainEvent event = new Placed(
                EventMetadata.of("a", 7).causedBy(b1).withTriggeredBy("user-1"), "a \"quoted\" \uD83E\uDED6\n");
        DeadLetter letter = dead("mail", event);

        queue().add(letter);

        DeadLetter stored = stored("mail", event);
        assertThat(stored.position()).isPositive();
        assertThat(stored).isEqualTo(letter.at(stored.position()));
        assertThat(queue().list("mail", 10)).containsExactly(stored);
        assertThat(queue().lettersOf("mail", "a", 10)).containsExactly(stored);
    }

    @Test
    void listsLettersInTheOrderTheyWereStoredWhateverTheirVersionsAndTimes() {
        queue().add(new DeadLetter("mail", a2, Optional.empty(), NOON.plusSeconds(60), 0, 0, true, Map.of()));
        add("mail", b1, a1);

        assertThat(eventsOf(queue().list("mail", 10))).containsExactly(a2, b1, a1);
        assertThat(eventsOf(queue().lettersOf("mail", "a", 10))).containsExactly(a2, a1);
        assertThat(queue().list("mail", 10))
                .extracting(DeadLetter::position)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void returnsNoMoreThanTheLimit() {
        add("mail", a1, b1, a2, a3);

        assertThat(eventsOf(queue().list("mail", 2))).containsExactly(a1, b1);
        assertThat(eventsOf(queue().lettersOf("mail", "a", 2))).containsExactly(a1, a2);
        assertThat(queue().list("mail", 0)).isEmpty();
        assertThat(queue().list("mail", Integer.MAX_VALUE)).hasSize(4);
    }

    @Test
    void refusesANegativeLimit() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue().list("mail", -1))
                .withMessageContaining("limit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue().lettersOf("mail", "a", -1))
                .withMessageContaining("limit");
    }

    @Test
    void pagesOnFromALetterThatIsGone() {
        add("mail", a1, b1, a2, a3);
        long position = stored("mail", b1).position();

        queue().remove("mail", b1.eventId());

        assertThat(eventsOf(queue().list("mail", position, 10))).containsExactly(a2, a3);
    }

    @Test
    void neverReusesAPosition() {
        add("mail", a1);
        long position = stored("mail", a1).position();

        queue().remove("mail", a1.eventId());
        add("mail", b1);

        assertThat(eventsOf(queue().list("mail", position, 10))).containsExactly(b1);
    }

    @Test
    void replacesALetterInItsPlace() {
        add("mail", a1, a2);
        long position = stored("mail", a1).position();
        HandlerError error = HandlerErrors.of("mail", a1, new IOException("again"));
        DeadLetter again = new DeadLetter("mail", a1, Optional.of(error), NOON.plusSeconds(30), 4, 0, true, Map.of());

        queue().add(again);

        assertThat(queue().list("mail", 10)).hasSize(2).first().isEqualTo(again.at(position));
    }

    @Test
    void parksALetterBehindItsAggregatesOthers() {
        add("mail", a1, b1);

        assertThat(queue().park(parked("mail", a2))).isTrue();

        assertThat(eventsOf(queue().lettersOf("mail", "a", 10))).containsExactly(a1, a2);
        assertThat(stored("mail", a2).error()).isEmpty();
    }

    @Test
    void parksNothingForAnAggregateWithoutLettersInThatSubscription() {
        add("mail", b1);
        add("audit", a1);

        assertThat(queue().park(parked("mail", a2))).isFalse();

        assertThat(queue().size()).isEqualTo(2);
    }

    @Test
    void parksNothingOnceTheLastLetterIsRemoved() {
        add("mail", a1);
        queue().remove("mail", a1.eventId());

        assertThat(queue().park(parked("mail", a2))).isFalse();
    }

    @Test
    void parkingAStoredEventLeavesItsLetterAsItIs() {
        add("mail", a1);
        DeadLetter before = stored("mail", a1);

        assertThat(queue().park(parked("mail", a1))).isTrue();

        assertThat(queue().list("mail", 10)).containsExactly(before);
    }

    @Test
    void removesALetterOnceAndFromOneSubscription() {
        add("mail", a1, a2);
        add("audit", a1);

        assertThat(queue().remove("mail", a1.eventId())).isTrue();
        assertThat(queue().remove("mail", a1.eventId())).isFalse();

        assertThat(eventsOf(queue().list("mail", 10))).containsExactly(a2);
        assertThat(eventsOf(queue().list("audit", 10))).containsExactly(a1);
    }

    @Test
    void countsOnlySubscriptionsThatHaveLetters() {
        add("mail", a1, a2);
        add("audit", a1);
        add("stats", a1);
        queue().remove("stats", a1.eventId());

        assertThat(queue().countsBySubscription()).isEqualTo(Map.of("mail", 2L, "audit", 1L));
        assertThat(queue().size()).isEqualTo(3);
    }

    @Test
    void ordersBacklogsByTheirFirstRemainingLetter() {
        add("mail", a1, b1, a2, a3);
        add("audit", a1);
        Backlog ofB = new Backlog(stored("mail", b1), 1);
        assertThat(queue().backlogs("mail")).containsExactly(new Backlog(stored("mail", a1), 3), ofB);

        queue().remove("mail", a1.eventId());

        assertThat(queue().backlogs("mail")).containsExactly(ofB, new Backlog(stored("mail", a2), 2));
    }

    @Test
    void treatsNamesAndIdsAsExactText() {
        List<String> texts = List.of("x", "X", "x ", "%", "_", "x'; --", "\u00e9", "e\u0301", "\uD83E\uDED6");
        texts.forEach(text -> add(text, a1));
        texts.forEach(text -> add("mail", placed(text, 1)));

        for (String text : texts) {
            assertThat(queue().list(text, 10))
                    .extracting(DeadLetter::subscription)
                    .containsExactly(text);
            assertThat(eventsOf(queue().lettersOf("mail", text, 10)))
                    .extracting(DomainEvent::aggregateId)
                    .containsExactly(text);
        }
    }

    @ParameterizedTest
    @EnumSource
    void storesAnErrorOfAnyShape(AwkwardError awkward) {
        HandlerError error = HandlerErrors.of("mail", a1, awkward.create());

        queue().add(new DeadLetter("mail", a1, Optional.of(error), NOON, 0, 0, false, Map.of()));

        assertThat(stored("mail", a1).error()).contains(error);
    }

    @Test
    void keepsEachWritersOrderAndOneCopyOfALetterThatAllWrite() {
        IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            add("mail", a1, placed("order-" + writer, 1));
                            for (int version = 2; version <= 20; version++) {
                                queue().park(parked("mail", paid("order-" + writer, version)));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(queue().size()).isEqualTo(81);
        for (int writer = 0; writer < 4; writer++) {
            assertThat(eventsOf(queue().lettersOf("mail", "order-" + writer, 100)))
                    .extracting(DomainEvent::aggregateVersion)
                    .hasSize(20)
                    .isSorted();
        }
    }

    @Test
    void keepsALettersHeadersWhateverTheirTextAndWhetherItIsRetryable() {
        Map<String, String> headers = Map.of("tenant", "a=b&c d+%41", "empty", "", "k&=y", "\0\uD800😀\n␛0000");
        DeadLetter first = new DeadLetter("mail", a1, dead("mail", a1).error(), NOON, 3, 0, false, headers);
        DeadLetter second = new DeadLetter("mail", a2, Optional.empty(), NOON, 0, 0, true, Map.of("tenant", "acme"));

        queue().add(first);
        queue().park(second);

        assertThat(queue().lettersOf("mail", "a", 10))
                .map(letter -> letter.at(0))
                .containsExactly(first, second);
    }

    @Test
    void countsLettersByKindOfErrorWithTheCommonestFirst() {
        queue().add(failed(a1, "No address for order 17 \u00e9\uD83E\uDED6"));
        queue().add(failed(b1, "No address for order 4711 \u00e9\uD83E\uDED6"));
        queue().park(parked("mail", a2));
        add("audit", a1, a2, a3);

        assertThat(queue().countsByErrorKind("mail", 10))
                .containsExactly(
                        Map.entry("java.io.IOException: No address for order … \u00e9\uD83E\uDED6", 2L),
                        Map.entry("", 1L));
        assertThat(queue().countsByErrorKind("mail", 1)).hasSize(1).containsValue(2L);
    }

    @Test
    void aLetterThatFailsAnewChangesItsKind() {
        queue().add(failed(a1, "timed out"));
        queue().add(failed(a1, "refused"));

        assertThat(queue().countsByErrorKind("mail", 10)).isEqualTo(Map.of("java.io.IOException: refused", 1L));
    }

    @Test
    void pagesThroughAndCountsWhatAFilterPicks() {
        DomainEvent caused = new Placed(EventMetadata.of("c", 1).causedBy(b1), "");
        add("audit", a1, b1, caused);
        add("mail", a1, a2);
        queue().add(failed(b1, "refused"));
        add("mail", a3, caused);

        Map.of(
                        LetterFilter.ALL,
                        List.of(a1, a2, b1, a3, caused),
                        LetterFilter.aggregate("a"),
                        List.of(a1, a2, a3),
                        LetterFilter.aggregate("%"),
                        List.<DomainEvent>of(),
                        LetterFilter.event(a2.eventId()),
                        List.of(a2),
                        LetterFilter.correlation(b1.metadata().correlationId()),
                        List.of(b1, caused),
                        LetterFilter.errorKind(dead("mail", a1).errorKind()),
                        List.of(a1, a2, a3, caused))
                .forEach((filter, expected) -> {
                    List<DeadLetter> pages = new ArrayList<>(queue().list("mail", filter, 0, 1));
                    assertThat(pages).hasSize(Math.min(1, expected.size()));
                    pages.addAll(queue().list(
                                    "mail",
                                    filter,
                                    pages.isEmpty() ? 0 : pages.get(0).position(),
                                    10));

                    assertThat(eventsOf(pages)).as("%s", filter).isEqualTo(expected);
                    assertThat(queue().count("mail", filter)).as("%s", filter).isEqualTo(expected.size());
                });
    }

    @Test
    void findsLettersByTheKindThatItCountsWhateverTheMessage() {
        for (String message : List.of("\u241b".repeat(999), "\0\uD800".repeat(999), "\u20ac".repeat(999), "x", "X")) {
            queue().add(failed(placed("a", 1), message + "."));
        }

        Map<String, Long> counts = queue().countsByErrorKind("mail", 10);

        assertThat(counts.values().stream().mapToLong(each -> each).sum()).isEqualTo(5);
        assertThat(counts).containsKeys("java.io.IOException: x.", "java.io.IOException: X.");
        counts.forEach((kind, count) ->
                assertThat(queue().count("mail", LetterFilter.errorKind(kind))).isEqualTo(count));
    }

    private static DeadLetter failed(DomainEvent event, String message) {
        return new DeadLetter(
                "mail",
                event,
                Optional.of(HandlerErrors.of("mail", event, new IOException(message))),
                NOON,
                3,
                0,
                true,
                Map.of());
    }

    /** Returns the letter of an event that failed four times. */
    protected static DeadLetter dead(String subscription, DomainEvent event) {
        HandlerError error = HandlerErrors.of(subscription, event, new IllegalStateException("down"));
        return new DeadLetter(subscription, event, Optional.of(error), NOON, 3, 0, true, Map.of());
    }

    /** Returns the letter of an event that only waits behind another. */
    protected static DeadLetter parked(String subscription, DomainEvent event) {
        return new DeadLetter(subscription, event, Optional.empty(), NOON, 0, 0, true, Map.of());
    }

    private void add(String subscription, DomainEvent... events) {
        for (DomainEvent event : events) {
            queue().add(dead(subscription, event));
        }
    }

    private DeadLetter stored(String subscription, DomainEvent event) {
        return queue().find(subscription, event.eventId()).orElseThrow();
    }

    private static List<DomainEvent> eventsOf(List<DeadLetter> letters) {
        return letters.stream().map(DeadLetter::event).toList();
    }
}
