package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTransactionTest extends DatabaseTest {
    private final Recorder delivered = new Recorder();
    private final DomainEvent created = placed("todo-1", 1);
    private HikariDataSource pool;
    private DataSource dataSource;
    private DataSourceTransactionManager manager;
    private TransactionTemplate transactions;
    private JdbcTemplate jdbc;

    @BeforeEach
    void setUpSpring() {
        database.execute("CREATE TABLE todos (id TEXT)");
        pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(database.url);
        pool.setAutoCommit(false); // hides that no transaction is open
        dataSource = pool;
        manager = new DataSourceTransactionManager(dataSource);
        transactions = new TransactionTemplate(manager);
        jdbc = new JdbcTemplate(dataSource);
    }

    @Test
    void eventsCommitWithSpringsTransactionAndWakeTheRelay() {
        EventPublisher events = joined();
        relay(stores(), delivered);

        transactions.executeWithoutResult(status -> {
            jdbc.update("INSERT INTO todos VALUES (?)", "todo-1");
            events.publish(created);
        });

        assertThat(delivered.await(1)).containsExactly(created);
        assertThat(database.count("todos")).isOne();
    }

    @Test
    void eventsRollBackWithSpringsTransaction() {
        EventPublisher events = joined();

        transactions.executeWithoutResult(status -> {
            jdbc.update("INSERT INTO todos VALUES (?)", "todo-1");
            events.publish(created);
            status.setRollbackOnly();
        });

        assertThat(stores().outbox().size()).isZero();
        assertThat(database.count("todos")).isZero();
    }

    @Test
    void aNestedTransactionThatRollsBackTakesOnlyItsOwnEvents() {
        EventPublisher events = joined();
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

        transactions.executeWithoutResult(outer -> {
            events.publish(placed("kept", 1));
            nested.executeWithoutResult(inner -> {
                events.publish(placed("undone", 1));
                inner.setRollbackOnly();
            });
        });

        assertThat(database.column("SELECT aggregate_id FROM domainbus_outbox")).containsExactly("kept");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void publishingOutsideATransactionIsRefusedAndLeaksNoConnection(boolean autoCommit) {
        pool.setAutoCommit(autoCommit);
        EventPublisher events = joined();

        assertThatIllegalStateException().isThrownBy(() -> events.publish(created));

        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {TransactionDefinition.PROPAGATION_SUPPORTS, TransactionDefinition.PROPAGATION_NOT_SUPPORTED})
    void publishingInAScopeWithoutATransactionIsRefused(int propagation) {
        EventPublisher events = joined();
        transactions.setPropagationBehavior(propagation);

        assertThatIllegalStateException()
                .isThrownBy(() -> transactions.executeWithoutResult(status -> events.publish(created)))
                .withMessageContaining("no transaction");

        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsPublishedAfterTheCommitIsStoredToo(boolean alsoBefore) {
        EventPublisher events = joined();

        transactions.executeWithoutResult(status -> {
            events.publishAll(alsoBefore ? List.of(placed("todo-1", 0)) : List.of());
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    events.publish(created);
                }
            });
        });

        assertThat(stores().outbox().size()).isEqualTo(alsoBefore ? 2 : 1);
    }

    @Test
    void aTransactionAwareDataSourceIsJoinedToo() {
        DataSource aware = new TransactionAwareDataSourceProxy(dataSource);
        EventPublisher events = stores().outbox().publisher(() -> {
            try {
                return aware.getConnection();
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        });

        transactions.executeWithoutResult(status -> events.publish(created));

        assertThat(stores().outbox().size()).isOne();
    }

    @Test
    void publishingAfterTheCompletionIsRefused() {
        EventPublisher events = joined();
        AtomicReference<Throwable> refusal = new AtomicReference<>();

        transactions.executeWithoutResult(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int outcome) {
                        refusal.set(catchThrowable(() -> events.publish(created)));
                    }
                }));

        assertThat(refusal.get()).hasMessageContaining("has completed");
    }

    @Test
    void aTransactionOnAnotherDataSourceDoesNotPassForOurs() {
        EventPublisher events = joined();
        HikariDataSource other = closeLater(new HikariDataSource());
        other.setJdbcUrl(database.url);
        TransactionTemplate elsewhere = new TransactionTemplate(new DataSourceTransactionManager(other));

        assertThatIllegalStateException()
                .isThrownBy(() -> elsewhere.executeWithoutResult(status -> events.publish(created)))
                .withMessageContaining("on another data source");
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();

        transactions.executeWithoutResult(outer -> elsewhere.executeWithoutResult(inner -> events.publish(created)));
        assertThat(stores().outbox().size()).isOne();
    }

    private EventPublisher joined() {
        JdbcStores stores = stores();
        EventPublisher events = stores.outbox().publisher(() -> DataSourceUtils.getConnection(dataSource));
        return events;
    }

    @Test
    @OnlyOn({Dialect.H2, Dialect.MARIADB})
    void aTransactionThatGoesOnAfterItsRollbackDoesNotCommitWithoutItsEvents() {
        EventPublisher events = joined();

        Throwable failure = catchThrowable(() -> transactions.executeWithoutResult(status -> {
            events.publish(created);
            jdbc.execute("ROLLBACK"); // what the database does to the loser of a deadlock
            jdbc.update("INSERT INTO todos VALUES (?)", "todo-1");
            events.publish(placed("todo-1", 2));
        }));

        assertThat(failure).isInstanceOf(StoreException.class).hasStackTraceContaining("rolled the transaction back");
        assertThat(database.count("todos")).isZero();
        assertThat(stores().outbox().size()).isZero();
    }

    @Test
    void aTransactionCommitsThoughANestedOneHasUndoneItsFirstEvents() {
        EventPublisher events = joined();
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

        transactions.executeWithoutResult(outer -> {
            nested.executeWithoutResult(middle -> {
                nested.executeWithoutResult(inner -> events.publish(placed("undone", 1)));
                middle.setRollbackOnly();
            });
            events.publishAll(
                    IntStream.range(0, 40).mapToObj(i -> placed("kept", i)).toList());
        });

        assertThat(stores().outbox().size()).isEqualTo(40);
    }
}
