package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.UndecodableEvent;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jackson.JacksonEventCodec;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored events outlive the code that wrote them, and rows that have been damaged. */
class EvolutionTest extends DatabaseTest {
    @EventName(value = "basket.checked-out", formerly = "order.placed")
    record CheckedOut(EventMetadata metadata, List<String> items) implements DomainEvent {}

    private static final EventCodec RENAMED = JacksonEventCodec.of(CheckedOut.class, OrderEvent.Paid.class)
            .withUpcaster("order.placed", json -> json.putArray("items").add(json.remove("item")));

    private final Recorder handled = new Recorder();

    @Test
    void anEventIsDeliveredAsItsRenamedAndReshapedClass() {
        DomainEvent stored = placed("a", 1);
        commit(stored);

        start(RENAMED);

        assertThat(handled.await(1)).containsExactly(new CheckedOut(stored.metadata(), List.of("teapot")));
    }

    @Test
    void anUnknownEventHoldsBackItsAggregateUntilCodeThatKnowsItStarts() {
        DomainEvent unknown = placed("a", 1);
        DomainEvent behind = paid("a", 2);
        DomainEvent other = paid("b", 1);
        commit(unknown, behind, other);
        start(JacksonEventCodec.of(OrderEvent.Paid.class));
        awaitEmptyOutbox();
        assertThat(handled.events()).containsExactly(other);

        start(TestDatabase.CODEC);

        assertThat(handled.await(3)).containsExactly(other, unknown, behind);
    }

    @Test
    void corruptDataIsKeptWithItsBytesAndTheReasonAndCanBeDiscarded() {
        DomainEvent corrupt = placed("a", 1);
        DomainEvent behind = paid("a", 2);
        commit(corrupt, behind);
        byte[] bytes = "{\"item\": \0".getBytes(UTF_8);
        stores().transaction(
                        tx -> tx.sql().update("UPDATE {prefix}outbox SET data = ? WHERE aggregate_version = 1", bytes));
        EventBus bus = bus(stores());
        Subscription subscription = bus.subscribeAll(named("all"), handled);
        relay(stores(), bus);
        awaitEmptyOutbox();

        DeadLetter letter = stores().deadLetters().list("all", 1).get(0);
        assertThat(((UndecodableEvent) letter.event()).encoded())
                .isEqualTo(new EncodedEvent(corrupt.metadata(), "order.placed", bytes));
        assertThat(letter.error().orElseThrow().message()).contains("cannot be decoded", "Illegal character");
        assertThat(handled.events()).isEmpty();

        Await.done(subscription.discard(corrupt.eventId()));
        assertThat(handled.events()).containsExactly(behind);
    }

    @ParameterizedTest
    @ValueSource(strings = {"occurred_at = 9000000000000000000", "correlation_id = ''", "aggregate_id = ' '"})
    void aRowWithCorruptMetadataIsKeptAndHoldsBackNoOtherAggregate(String damage) {
        DomainEvent other = paid("b", 2);
        commit(placed("a", 1), other);
        database.execute("UPDATE domainbus_outbox SET " + damage + " WHERE aggregate_version = 1");

        start(TestDatabase.CODEC);

        awaitEmptyOutbox();
        assertThat(handled.events()).containsExactly(other);
        DeadLetter letter = stores().deadLetters().list("all", 1).get(0);
        assertThat(((UndecodableEvent) letter.event()).encoded().data())
                .asString(UTF_8)
                .contains("teapot");
        assertThat(letter.error().orElseThrow().message()).contains("metadata is corrupt");
    }

    @Test
    void aDeadLetterKeepsTheFieldsThatOlderCodeDidNotKnow() {
        @EventName("order.placed")
        record OlderPlaced(EventMetadata metadata) implements DomainEvent {}
        DomainEvent newer = placed("a", 1);
        commit(newer);
        JdbcStores older =
                database.stores().codec(JacksonEventCodec.of(OlderPlaced.class)).build();
        EventBus bus = bus(older);
        bus.subscribeAll(named("all").retry(RetryPolicy.none()), event -> {
            throw new IOException("down");
        });

        relay(older, bus);

        awaitEmptyOutbox();
        assertThat(stores().deadLetters().list("all", 9))
                .extracting(DeadLetter::event)
                .containsExactly(newer);
    }

    /** Its equals leaves out the metadata, as a generated one leaves out a base class. */
    @EventName("order.charged")
    record Charged(EventMetadata metadata, long cents, Object note) implements DomainEvent {
        public boolean isFree() {
            return cents == 0;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Charged charged && charged.cents == cents;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(cents);
        }
    }

    @Test
    void equalEventsOfDifferentAggregatesArriveAsThemselves() {
        JdbcStores stores =
                database.stores().codec(JacksonEventCodec.of(Charged.class)).build();
        EventBus bus = bus(stores);
        bus.subscribeAll(named("all"), handled);
        relay(stores, bus);
        List<EventMetadata> orders =
                List.of(EventMetadata.of("a", 1), EventMetadata.of("b", 1), EventMetadata.of("c", 1));

        for (int sent = 0; sent < orders.size(); sent++) {
            Charged event = new Charged(orders.get(sent), 999, null);
            stores.useTransaction(tx -> tx.publish(event));
            handled.await(sent + 1);
        }

        assertThat(handled.events()).extracting(DomainEvent::metadata).isEqualTo(orders);
    }

    @Test
    void anEventThatWouldComeBackChangedTakesItsTransactionWithIt() {
        JdbcStores stores =
                database.stores().codec(JacksonEventCodec.of(Charged.class)).build();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> stores.useTransaction(tx -> {
                    tx.publish(new Charged(EventMetadata.of("a", 1), 1, "text"));
                    tx.publish(new Charged(EventMetadata.of("a", 2), 1, 5L));
                }))
                .withMessageContaining("Charged.note");
        assertThat(stores.outbox().size()).isZero();
    }

    private OutboxRelay start(EventCodec codec) {
        JdbcStores stores = database.stores().codec(codec).build();
        EventBus bus = bus(stores);
        bus.subscribeAll(named("all"), handled);
        return relay(stores, bus);
    }
}
