package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.domainbus.DomainEvent;
import io.domainbus.jdbc.log.OutboxTable;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Transactions that are open at the same time, at the database's default isolation level. */
@OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2})
class OverlapTest extends DatabaseTest {
    @Test
    void theSequencerPassesOpenTransactionsBeforeBetweenAndAfterItsRows() throws SQLException {
        OutboxTable outbox = new OutboxTable(stores().database());
        for (int i = 0; i < 3; i++) {
            publishIn(begin(), placed("open", i));
            commit(placed("committed", i));
        }
        publishIn(begin(), placed("open", 3));

        assertThat(promptly(() -> outbox.sequence(100).rows())).isEqualTo(3);

        assertThat(database.column("SELECT aggregate_id FROM domainbus_log"))
                .hasSize(3)
                .containsOnly("committed");
    }

    @Test
    void aWriterDoesNotWaitForASequencerThatIsHalfWay() throws SQLException {
        commit(placed("a", 1), placed("a", 2));
        Connection holder = begin();
        sql(holder).exists("SELECT id FROM domainbus_outbox WHERE id = 2 FOR UPDATE");
        var sequenced = CompletableFuture.supplyAsync(
                () -> new OutboxTable(stores().database()).sequence(100), each -> new Thread(each).start());
        Await.until("the sequencer is at its last row", database::hasWaiter);

        promptly(() -> stores().inTransaction(tx -> {
            tx.publish(placed("b", 1));
            return true;
        }));

        assertThat(sequenced).isNotDone();
        holder.rollback();
        assertThat(Await.done(sequenced).rows()).isEqualTo(2);
    }

    @Test
    void aHandlerDoesNotWaitForTheMarksOfOtherEvents() throws SQLException {
        ProcessedMarks marks = (ProcessedMarks) stores().processedEvents();
        marks.add("mail", new UUID(0, 5));
        Sql first = stores().database().on(begin());
        Sql second = stores().database().on(begin());
        marks.among(first, "former", Set.of(new UUID(0, 1)));
        marks.claim(first, "mail", Set.of(new UUID(0, 2), new UUID(0, 5), new UUID(0, 8)));
        Set<UUID> between = Set.of(new UUID(0, 1), new UUID(0, 4), new UUID(0, 6), new UUID(0, 9));

        assertThat(promptly(() -> marks.claim(second, "mail", between)).eventIds())
                .isEqualTo(between);
    }

    @Test
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB})
    void theServerTellsWhetherAHandlersTransactionIsStillOpen() throws SQLException {
        Database stored = stores().database();
        Connection handler = closeLater(DriverManager.getConnection(database.url));
        handler.setAutoCommit(false);
        String id = ((ProcessedMarks) stores().processedEvents())
                .claim(stored.on(handler), "mail", Set.of(UUID.randomUUID()))
                .transactionId();
        BooleanSupplier isOpen = () -> stored.read(sql -> sql.exists("{transactionIsOpen}", id));
        assertThat(isOpen.getAsBoolean()).isTrue();

        handler.close();

        Await.until("it has ended", () -> !isOpen.getAsBoolean());
    }

    @Test
    void aTransactionThatGoesOnAfterADeadlockCommitsNothing() {
        database.execute("CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance INTEGER)");
        database.execute("INSERT INTO accounts VALUES (0, 0), (1, 0)");
        JdbcStores stores = stores();
        CyclicBarrier bothHoldOne = new CyclicBarrier(2);
        List<Throwable> swallowed = new CopyOnWriteArrayList<>();
        List<Throwable> failures = new CopyOnWriteArrayList<>();

        Race.run(
                2,
                own -> failures.add(catchThrowable(() -> stores.useTransaction(tx -> {
                    String update = "UPDATE accounts SET balance = balance + 1 WHERE id = ?";
                    sql(tx.connection()).update(update, own);
                    bothHoldOne.await();
                    swallowed.add(catchThrowable(() -> sql(tx.connection()).update(update, 1 - own)));
                    swallowed.add(catchThrowable(() -> tx.publish(placed("transfer", own))));
                }))));

        assertThat(swallowed).filteredOn(Objects::nonNull).hasSize(2);
        assertThat(failures).filteredOn(StoreException.class::isInstance).hasSize(1);
        assertThat(stores.outbox().size()).isOne();
        assertThat(database.column("SELECT balance FROM accounts")).containsExactly("1", "1");
    }

    private Connection begin() throws SQLException {
        Connection connection = closeLater(database.pool.getConnection());
        connection.setAutoCommit(false);
        return connection;
    }

    private void publishIn(Connection connection, DomainEvent event) {
        stores().outbox().publisher(() -> connection).publish(event);
    }

    private static Sql sql(Connection connection) {
        return new Sql(connection, UnaryOperator.identity());
    }

    /** Fails if the work waits for a lock, since these tests hold theirs until it has returned. */
    private static <T> T promptly(Callable<T> work) {
        return assertTimeoutPreemptively(Duration.ofSeconds(15), work::call);
    }
}
