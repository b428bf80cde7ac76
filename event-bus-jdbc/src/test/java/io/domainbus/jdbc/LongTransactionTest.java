package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On SQLite a long transaction keeps every instance from renewing its lease. */
@OnlyOn(Dialect.SQLITE)
class LongTransactionTest extends DatabaseTest {
    private static final Duration LEASE = Duration.ofSeconds(2);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHandlerWhoseTransactionOutlastsTheLeasesIsNotRepeatedForEver(boolean once) {
        AtomicInteger imports = new AtomicInteger();
        Recorder others = new Recorder();
        Tx.Handler<Placed> slow = (event, tx) -> {
            Await.until(
                    "every lease has run out",
                    () -> database.count("domainbus_instances WHERE expires_at > " + System.currentTimeMillis()) == 0);
            imports.incrementAndGet();
        };
        for (int i = 0; i < 2; i++) {
            Node node = closeLater(Node.of(database.stores().leaseLength(LEASE)));
            node.bus().subscribe(Paid.class, named("receipts"), others);
            if (once) {
                node.stores().subscribe(node.bus(), Placed.class, named("import"), slow);
            } else {
                node.bus()
                        .subscribe(
                                Placed.class,
                                named("import"),
                                event -> node.stores().useTransaction(tx -> slow.handle(event, tx)));
            }
        }

        commit(placed("a", 1), paid("a", 2));

        awaitEmptyOutbox();
        assertThat(imports).hasValueBetween(1, once ? 1 : 2);
        assertThat(others.events()).isNotEmpty();
        assertThat(stores().deadLetters().size()).isZero();
    }
}
