package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two instances work on one aggregate's letters. */
class SharedLettersTest extends DatabaseTest {
    private final Recorder handled = new Recorder();
    private volatile boolean broken = true;

    @Test
    void lettersRunOnceAndInOrderWhenBothRedriveWhileEventsArrive() {
        List<DomainEvent> events = IntStream.range(0, 120)
                .<DomainEvent>mapToObj(i -> placed("a", i))
                .toList();
        Instance relaying = new Instance();
        Instance other = new Instance();
        relay(relaying.stores, relaying.bus);

        commit(events.subList(0, 60));
        awaitEmptyOutbox();
        broken = false;

        CompletionStage<Void> first = other.subscription.redrive("a");
        CompletionStage<Void> second = relaying.subscription.redrive("a");
        commit(events.subList(60, 120));
        Await.done(first);
        Await.done(second);
        awaitEmptyOutbox();

        assertThat(handled.events()).isEqualTo(events);
    }

    @Test
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2})
    void anEventIsNotParkedBehindALetterThatAnotherInstanceIsJustRemoving() throws SQLException {
        DeadLetterQueue queue = stores().deadLetters();
        queue.add(letter(1));
        Connection removing = closeLater(database.pool.getConnection());
        removing.setAutoCommit(false);
        new Sql(removing, UnaryOperator.identity()).script("DELETE FROM domainbus_dead_letters");

        CompletableFuture<Boolean> parked = CompletableFuture.supplyAsync(() -> queue.park(letter(2)));
        Await.until("it waits, or ends", () -> parked.isDone() || database.hasWaiter());
        removing.commit();

        assertThat(Await.done(parked)).isFalse();
        assertThat(queue.size()).isZero();
    }

    private static DeadLetter letter(int version) {
        return new DeadLetter("all", placed("a", version), Optional.empty(), Instant.EPOCH, 0, 0, true, Map.of());
    }

    private final class Instance {
        final JdbcStores stores = database.stores().build();
        final EventBus bus = bus(stores);
        final Subscription subscription = bus.subscribeAll(named("all").retry(RetryPolicy.none()), event -> {
            if (broken) {
                throw new IOException("not yet");
            }
            handled.handle(event);
        });
    }
}
