package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jdbc.tx.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class TransactionTest extends DatabaseTest {
    @BeforeEach
    void createOrders() {
        database.execute("CREATE TABLE orders (id VARCHAR(50) PRIMARY KEY)");
    }

    @Test
    void rowsAndEventsCommitTogether() {
        String result = stores().inTransaction(tx -> {
            place(tx, "a");
            assertThat(stores().outbox().size()).isZero();
            return "done";
        });

        assertThat(result).isEqualTo("done");
        assertStored(1);
    }

    @Test
    void anUncheckedExceptionOrErrorRollsBackAndIsPassedOn() {
        IllegalStateException refusal = new IllegalStateException("no");
        AssertionError error = new AssertionError("no");

        assertThatThrownBy(() -> stores().useTransaction(tx -> {
                    place(tx, "a");
                    throw refusal;
                }))
                .isSameAs(refusal);
        assertThatThrownBy(() -> stores().useTransaction(tx -> {
                    place(tx, "a");
                    throw error;
                }))
                .isSameAs(error);

        assertStored(0);
    }

    @Test
    void aCheckedExceptionRollsBackAndBecomesTheCause() {
        assertThatThrownBy(() -> stores().useTransaction(tx -> {
                    place(tx, "a");
                    place(tx, "a");
                }))
                .isInstanceOf(StoreException.class)
                .hasCauseInstanceOf(SQLException.class);

        assertStored(0);
    }

    @Test
    @OnlyOn({Dialect.SQLITE, Dialect.POSTGRESQL})
    void aSwallowedErrorThatVoidedTheTransactionIsNotReportedAsACommit() {
        String voiding = dialect == Dialect.SQLITE ? "INSERT OR ROLLBACK" : "INSERT";

        assertThatThrownBy(() -> stores().useTransaction(tx -> {
                    place(tx, "a");
                    assertThatThrownBy(() -> new Sql(tx.connection(), UnaryOperator.identity())
                            .script(voiding + " INTO orders VALUES ('a')"));
                }))
                .isInstanceOf(StoreException.class);

        assertStored(0);
        stores().useTransaction(tx -> place(tx, "b"));
        assertStored(1);
    }

    @Test
    void rollingBackToASavepointTakesItsEventsBack() {
        stores().useTransaction(tx -> {
            place(tx, "a");
            Savepoint savepoint = tx.connection().setSavepoint();
            place(tx, "b");
            tx.connection().rollback(savepoint);
        });

        assertStored(1);
    }

    @Test
    void aCallWithAnEventThatCannotBeStoredWritesNone() {
        record Unregistered(EventMetadata metadata) implements DomainEvent {}
        DomainEvent large = new OrderEvent.Placed(EventMetadata.of("a", 2), "x".repeat(1_000_001));

        stores().useTransaction(tx -> {
            assertThatThrownBy(() -> tx.publishAll(List.of(placed("a", 1), new Unregistered(EventMetadata.of("a", 2)))))
                    .hasMessageContaining("not registered");
            assertThatThrownBy(() -> tx.publishAll(List.of(placed("a", 1), large)))
                    .hasMessageContaining("1 MB");
            assertThatThrownBy(() -> tx.publishAll(Arrays.asList(placed("a", 1), null)))
                    .hasMessageContaining("null");
            tx.publishAll(List.of());
        });

        assertStored(0);
    }

    @Test
    void aTxRefusesUseAfterItsEnd() {
        Tx escaped = stores().inTransaction(tx -> tx);

        assertThatIllegalStateException()
                .isThrownBy(() -> escaped.publish(placed("a", 1)))
                .withMessageContaining("ended");
    }

    @Test
    void aJoinedPublisherFollowsItsConnectionAndLeavesItOpen() throws SQLException {
        Connection connection = closeLater(database.pool.getConnection());
        EventPublisher joined = stores().outbox().publisher(() -> connection);
        assertThatIllegalStateException()
                .isThrownBy(() -> joined.publish(placed("a", 1)))
                .withMessageContaining("auto-commit");
        connection.setAutoCommit(false);

        joined.publish(placed("a", 1));
        connection.rollback();
        joined.publish(placed("b", 1));
        connection.commit();

        assertThat(database.column("SELECT aggregate_id FROM domainbus_outbox")).containsExactly("b");
    }

    @Test
    void aPoolWithAutoCommitOffWorks() {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(database.url);
        pool.setMaximumPoolSize(1);
        pool.setAutoCommit(false);

        assertRacingWritersAreAllRelayed(pool);
    }

    @Test
    @OnlyOn(Dialect.SQLITE)
    void sqliteWorksUnpooledWithItsDefaultsAndInImmediateMode() {
        for (String options : List.of("", "?transaction_mode=IMMEDIATE")) {
            Path file = folder.resolve(UUID.randomUUID() + ".db");
            assertRacingWritersAreAllRelayed(new DriverManagerDataSource("jdbc:sqlite:" + file + options));
        }
    }

    @Test
    void instancesThatReadBeforeTheyWriteWaitForEachOther() {
        List<JdbcStores> instances =
                List.of(database.stores().build(), database.stores().build());

        Race.run(
                2,
                writer -> IntStream.range(0, 30)
                        .forEach(i -> instances.get(writer).useTransaction(tx -> {
                            new Sql(tx.connection(), UnaryOperator.identity()).exists("SELECT count(*) FROM orders");
                            place(tx, writer + "-" + i);
                        })));

        assertStored(60);
    }

    @Test
    void aNestedTransactionIsRefusedWhereItCouldOnlyDeadlock() {
        Throwable refusal = catchThrowable(() -> stores().useTransaction(outer -> commit(placed("a", 1))));

        if (dialect == Dialect.SQLITE) {
            assertThat(refusal).isInstanceOf(IllegalStateException.class).hasMessageContaining("one writer");
        } else {
            assertThat(stores().outbox().size()).isOne();
        }
    }

    private void assertRacingWritersAreAllRelayed(DataSource source) {
        JdbcStores stores = JdbcStores.builder(source).codec(TestDatabase.CODEC).build();
        Recorder sink = new Recorder();
        relay(stores, sink);

        Race.run(
                4,
                writer -> IntStream.range(0, 25)
                        .forEach(i -> stores.useTransaction(tx -> tx.publish(placed("order-" + writer, i)))));

        Await.until("the outbox is empty", () -> stores.outbox().size() == 0);
        assertThat(sink.events()).hasSize(100);
    }

    private static void place(Tx tx, String id) throws SQLException {
        new Sql(tx.connection(), UnaryOperator.identity()).script("INSERT INTO orders VALUES ('" + id + "')");
        tx.publish(placed(id, 1));
    }

    private void assertStored(long count) {
        assertThat(database.count("orders")).isEqualTo(count);
        assertThat(stores().outbox().size()).isEqualTo(count);
    }
}
