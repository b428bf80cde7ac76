package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The server forgets a connection and the client is never told, as after a fail-over. */
@OnlyOnPostgres
class SilenceTest extends DatabaseTest {
    /** The stores' limits on silence are divided by this. */
    private static final int HASTE = 20;

    /** Not while the tables are made, since nothing repeats a statement of that which is merely slow. */
    private volatile boolean inHaste;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a commit that is lost, COMMIT, false",
        "a commit whose reply is lost, COMMIT, true",
        "a handler's own statement, INSERT INTO shipped, true",
        "the mark of a handled event, domainbus_processed, true",
        "filling the log, domainbus_log (position, true",
        "reading the log, bytes_before, false",
        "saving progress, SET saves, true",
        "renewing the lease, SET expires_at, false"
    })
    void eachEventTakesEffectOnceAndInOrderAfterSilenceAt(String what, String text, boolean delivered)
            throws IOException {
        database.execute(TestDatabase.expand("CREATE TABLE shipped (place {id}, version BIGINT)"));
        Wire wire = closeLater(new Wire(database.url));
        Node node = closeLater(Node.of(JdbcStores.builder(hasty(closeLater(TestDatabase.pool(wire.url))))
                .codec(TestDatabase.CODEC)));
        SubscriptionOptions options = named("shipping").retry(RetryPolicy.fixed(Duration.ofMillis(10), 100));
        node.stores()
                .subscribe(
                        node.bus(),
                        Paid.class,
                        options,
                        (event, tx) -> new Sql(tx.connection(), UnaryOperator.identity())
                                .update("INSERT INTO shipped (version) VALUES (?)", event.aggregateVersion()));
        inHaste = true;
        CompletableFuture<Void> silenced = wire.silenceAt(text, delivered);

        commit(paid("a", 1), paid("a", 2));
        Await.done(silenced);
        commit(paid("a", 3));

        awaitEmptyOutbox();
        assertThat(database.column("SELECT version FROM shipped ORDER BY place"))
                .containsExactly("1", "2", "3");
        String lease = "SELECT expires_at FROM domainbus_instances";
        List<String> before = database.column(lease);
        Await.until("the lease is renewed", () -> !database.column(lease).equals(before));
    }

    private DataSource hasty(DataSource pool) {
        return new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                return Stand.in(Connection.class, super.getConnection(), (method, call) -> {
                    if (inHaste && method.equals("setNetworkTimeout")) {
                        call.arguments()[1] = (int) call.arguments()[1] / HASTE;
                    }
                    return call.proceed();
                });
            }
        };
    }
}
