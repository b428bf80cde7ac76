package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.jdbc.tx.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteConnection;

/** Code swallows an error that has made SQLite roll the whole transaction back, and goes on. */
@OnlyOn(Dialect.SQLITE)
class SelfRollbackTest extends DatabaseTest {
    private static final String CONFLICT = "INSERT OR ROLLBACK INTO orders VALUES ('a')";
    private static final String RAISE = "INSERT INTO orders VALUES ('forbidden')";
    private static final String SMALL_DISK = "PRAGMA max_page_count = 100";
    private static final String FULL_DISK = SMALL_DISK + "; INSERT INTO files VALUES (zeroblob(900000))";

    @BeforeEach
    void createTables() {
        database.execute("""
                CREATE TABLE orders (id TEXT PRIMARY KEY);
                CREATE TABLE files (data BLOB);
                CREATE TRIGGER forbid BEFORE INSERT ON orders WHEN new.id = 'forbidden'
                BEGIN SELECT RAISE(ROLLBACK, 'forbidden'); END
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {CONFLICT, RAISE, FULL_DISK})
    void nothingThatFollowsIsStored(String fatal) {
        assertFailsAndStoresNothing(tx -> {
            try (PreparedStatement early = tx.connection().prepareStatement("INSERT INTO orders VALUES ('early')")) {
                insert(tx.connection(), "a");
                swallow(tx.connection(), fatal);

                assertThatThrownBy(early::execute).hasMessageContaining("rolled the transaction back");
                assertThatThrownBy(() -> insert(early.getConnection(), "b"))
                        .hasMessageContaining("rolled the transaction back");
                assertThatThrownBy(() -> insert(tx.connection().getMetaData().getConnection(), "c"))
                        .hasMessageContaining("rolled the transaction back");
                assertThatThrownBy(() -> tx.publish(placed("b", 1)))
                        .hasMessageContaining("rolled the transaction back");
            }
        });
    }

    @Test
    void theRefusalNamesTheErrorThatWasSwallowed() {
        assertThatThrownBy(() -> stores().useTransaction(tx -> {
                    swallow(tx.connection(), RAISE);
                    tx.publish(placed("b", 1));
                }))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("rolled the transaction back")
                .rootCause()
                .hasMessageContaining("forbidden");
    }

    @Test
    void aSavepointDoesNotStartAnotherTransaction() {
        assertFailsAndStoresNothing(tx -> {
            swallow(tx.connection(), RAISE);
            assertThatThrownBy(tx.connection()::setSavepoint).hasMessageContaining("rolled the transaction back");
            tx.publish(placed("b", 1));
        });
    }

    @Test
    void aPublishThatFillsTheDiskEndsTheTransactionToo() {
        assertFailsAndStoresNothing(tx -> {
            new Sql(tx.connection(), UnaryOperator.identity()).script(SMALL_DISK);
            assertThatThrownBy(() -> tx.publish(new Placed(EventMetadata.of("a", 1), "x".repeat(900_000))))
                    .hasMessageContaining("full");
            insert(tx.connection(), "b");
        });
    }

    @Test
    void anErrorOnTheDriversOwnConnectionIsNoticed() {
        assertFailsAndStoresNothing(tx -> {
            Connection own = tx.connection().unwrap(SQLiteConnection.class);
            insert(tx.connection(), "a");
            swallow(own, CONFLICT);
            tx.publish(placed("b", 1));
        });
    }

    @Test
    void anErrorThatLeavesTheTransactionOpenMayBeSwallowed() {
        stores().useTransaction(tx -> {
            insert(tx.connection(), "a");
            swallow(tx.connection(), "INSERT INTO orders VALUES ('a')");
            insert(tx.connection(), "b");
            tx.publish(placed("b", 1));
        });

        assertThat(database.column("SELECT id FROM orders")).containsExactly("a", "b");
        assertThat(stores().outbox().size()).isOne();
    }

    @Test
    void whatTheConnectionHandsOutLeadsBackToIt() {
        stores().useTransaction(tx -> {
            try (Statement statement = tx.connection().createStatement();
                    ResultSet rows = statement.executeQuery("SELECT 1")) {
                assertThat(rows.getStatement()).isSameAs(statement);
                assertThat(statement.getConnection()).isSameAs(tx.connection());
                assertThat(new ArrayList<>(List.of(statement)).remove(statement))
                        .isTrue();
            }
        });
    }

    @Test
    void aHandlerStillTakesEffectOnce() {
        EventBus bus = bus(stores());
        AtomicInteger attempts = new AtomicInteger();
        stores().subscribe(bus, DomainEvent.class, named("once"), (event, tx) -> {
            int attempt = attempts.incrementAndGet();
            if (attempt == 1) {
                swallow(tx.connection(), RAISE);
            }
            insert(tx.connection(), "attempt " + attempt);
            tx.publish(placed("follow-up", attempt));
        });

        Await.done(bus.publishAndSettle(List.of(placed("a", 1))));

        assertThat(database.column("SELECT id FROM orders")).containsExactly("attempt 2");
        assertThat(database.column("SELECT aggregate_version FROM domainbus_outbox"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {CONFLICT, RAISE, FULL_DISK})
    void aJoinedPublisherRefusesAndTheCommitStillFails(String fatal) throws SQLException {
        Connection connection = closeLater(database.pool.getConnection());
        EventPublisher joined = stores().outbox().publisher(() -> connection);
        connection.setAutoCommit(false);
        insert(connection, "a");
        swallow(connection, fatal);

        Throwable refusal = catchThrowable(() -> joined.publish(placed("a", 1)));

        assertThat(stores().outbox().size()).isZero();
        assertThat(refusal).isInstanceOf(StoreException.class).hasMessageContaining("rolled the transaction back");
        assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        new Sql(connection, UnaryOperator.identity()).script("BEGIN"); // or the pool could not roll it back
    }

    private void assertFailsAndStoresNothing(Tx.Action work) {
        assertThatThrownBy(() -> stores().useTransaction(work)).isInstanceOf(StoreException.class);

        assertThat(stores().outbox().size()).isZero();
        assertThat(database.column("SELECT id FROM orders")).isEmpty();
        commit(placed("next", 1));
        assertThat(stores().outbox().size()).isOne();
    }

    private static void insert(Connection connection, String id) throws SQLException {
        new Sql(connection, UnaryOperator.identity()).script("INSERT INTO orders VALUES ('" + id + "')");
    }

    private static void swallow(Connection connection, String failing) {
        assertThatThrownBy(() -> new Sql(connection, UnaryOperator.identity()).script(failing))
                .isInstanceOf(SQLException.class);
    }
}
