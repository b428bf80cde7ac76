package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Handlers that take effect once: in batches, and when they time out. */
class OnceTest extends InstancesTest {
    private Instance instance;

    @BeforeEach
    void createEffects() {
        database.execute("CREATE TABLE effects (label VARCHAR(40))");
        instance = new Instance();
    }

    private static void note(Tx tx, DomainEvent event) throws SQLException {
        new Sql(tx.connection(), UnaryOperator.identity())
                .update("INSERT INTO effects VALUES (?)", event.aggregateId() + " v" + event.aggregateVersion());
    }

    @Test
    void aBatchCommitsWholeAndLeavesOutRepeatsAndTheEventAtFault() {
        List<DomainEvent> events = events(1_200, 40);
        DomainEvent poison = events.get(1_190);
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        instance.stores.subscribeBatch(
                instance.bus,
                Placed.class,
                named("view").maxBatch(600).concurrency(2).retry(RetryPolicy.none()),
                (batch, tx) -> {
                    sizes.add(batch.size());
                    for (Placed event : batch) {
                        note(tx, event);
                        tx.publish(shipped(event.aggregateId(), event.aggregateVersion()));
                    }
                    if (batch.contains(poison)) {
                        throw new IOException("poison");
                    }
                });
        instance.with(Shipped.class, named("mail"), mail);
        commit(events.get(0));
        commit(events);
        commit(events.subList(0, 50));

        instance.start().drain();

        assertThat(database.column("SELECT label FROM effects")).hasSize(1_199).doesNotHaveDuplicates();
        assertThat(mail.events()).hasSize(1_199);
        assertThat(stores().deadLetters().list("view", 1))
                .map(DeadLetter::event)
                .containsExactly(poison);
        assertThat(sizes).hasSizeLessThan(100).doesNotContain(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAttemptThatHasTimedOutCommitsNothingEvenIfItIgnoresTheInterrupt(boolean throughTheStores) {
        Tx.Handler<Placed> slow = (event, tx) -> {
            note(tx, event);
            tx.publish(shipped("a", 2));
            assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
        };
        SubscriptionOptions options =
                named("slow").attemptTimeout(Duration.ofMillis(500)).retry(RetryPolicy.none());
        JdbcStores stores = instance.stores;
        if (throughTheStores) {
            stores.subscribe(instance.bus, Placed.class, options, slow);
        } else {
            instance.bus.subscribe(Placed.class, options, event -> stores.useTransaction(tx -> slow.handle(event, tx)));
        }
        commit(placed("a", 1));

        instance.with(Shipped.class, named("mail"), mail).start().drain();

        assertThat(stores.deadLetters()
                        .list("slow", 1)
                        .get(0)
                        .error()
                        .orElseThrow()
                        .type())
                .endsWith("TimeoutException");
        assertThat(database.count("effects") + database.count("domainbus_processed"))
                .isZero();
        assertThat(mail.events()).isEmpty();
    }

    @Test
    @OnlyOnPostgres
    void aTimeoutEndsTheStatementThatTheHandlerIsIn() {
        SubscriptionOptions options =
                named("slow").attemptTimeout(Duration.ofMillis(300)).retry(RetryPolicy.none());
        instance.stores.subscribe(instance.bus, Placed.class, options, (event, tx) -> {
            note(tx, event);
            new Sql(tx.connection(), UnaryOperator.identity()).exists("SELECT pg_sleep(600)");
        });
        commit(placed("a", 1));

        instance.start().drain();

        assertThat(stores().deadLetters().size()).isOne();
        assertThat(database.count("effects")).isZero();
    }
}
