package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Sees a Spring transaction that events have joined to its end. Loaded only if Spring is there. */
final class SpringTransaction implements TransactionSynchronization {
    private final Connection connection;
    private final Runnable wake;

    /** Whether events were written that no commit of Spring's has covered yet. */
    private boolean uncommitted = true;

    private Joining.@Nullable Witness witness;

    /** A rollback to one of these leaves the witness in place. */
    private final List<Object> laterSavepoints = new ArrayList<>();

    private SpringTransaction(Connection connection, Runnable wake) {
        this.connection = connection;
        this.wake = wake;
    }

    /** Returns false if the connection is not one that Spring has bound to this thread. */
    static boolean join(Connection connection, Runnable wake) throws SQLException {
        Binding binding = Binding.of(connection);
        if (binding == null) {
            return false;
        }
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            if (TransactionSynchronizationManager.isActualTransactionActive()) {
                throw Joining.noTransaction("This call runs after Spring's transaction has completed");
            }
            return false;
        }
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            throw Joining.noTransaction("This call runs under SUPPORTS, NOT_SUPPORTED or NEVER");
        }
        if (!binding.isInTransaction()) {
            throw Joining.noTransaction("Spring's open transaction is on another data source");
        }
        Optional<SpringTransaction> joined = of(connection, wake);
        if (joined.isPresent()) {
            joined.get().uncommitted = true;
        } else {
            TransactionSynchronizationManager.registerSynchronization(
                    new SpringTransaction(Joining.behind(connection), wake));
        }
        return true;
    }

    /** Returns this thread's transaction, if the connection has joined it. */
    static Optional<SpringTransaction> of(Connection connection, Runnable wake) throws SQLException {
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            return Optional.empty();
        }
        Connection real = Joining.behind(connection);
        return TransactionSynchronizationManager.getSynchronizations().stream()
                .filter(SpringTransaction.class::isInstance)
                .map(SpringTransaction.class::cast)
                .filter(joined -> joined.connection.equals(real) && joined.wake.equals(wake))
                .findAny();
    }

    /** The earliest will do, since a rollback that takes any later write takes it too. */
    void expect(Joining.Witness written) {
        if (witness == null) {
            witness = written;
            laterSavepoints.clear();
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        witness = laterSavepoints.contains(savepoint) ? witness : null;
    }

    /** After a deadlock that the application has caught, the rest of its work would commit without the events. */
    @Override
    public void beforeCommit(boolean readOnly) {
        try {
            if (witness != null && !witness.isOn(connection)) {
                throw new SQLException("The database has rolled the transaction back after an earlier error");
            }
        } catch (SQLException failure) {
            throw new StoreException("Cannot commit the events", failure);
        }
    }

    @Override
    public void beforeCompletion() {
        uncommitted = false;
    }

    /** In {@code afterCommit} the transaction still looks open, but Spring commits nothing more. */
    @Override
    public void afterCompletion(int status) {
        try {
            if (status == STATUS_COMMITTED && uncommitted && !connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException failure) {
            throw new StoreException("Cannot store the events that were published after the commit", failure);
        }
        wake.run();
    }

    /** A connection that Spring holds for this thread. */
    private record Binding(DataSource source, ConnectionHolder holder) {
        static @Nullable Binding of(Connection connection) throws SQLException {
            for (Map.Entry<Object, Object> resource :
                    TransactionSynchronizationManager.getResourceMap().entrySet()) {
                if (resource.getKey() instanceof DataSource source
                        && resource.getValue() instanceof ConnectionHolder holder
                        && holder.getConnectionHandle() != null
                        && Joining.behind(holder.getConnection()).equals(Joining.behind(connection))) {
                    return new Binding(source, holder);
                }
            }
            return null;
        }

        /**
         * Spring also holds a connection that was only borrowed during another data source's transaction, and never commits that.
         * It calls such a one synchronized, as it does its JDBC manager's, but not JPA's.
         */
        boolean isInTransaction() {
            return !holder.isSynchronizedWithTransaction() || new JdbcManager(source).hasTransaction();
        }
    }

    /** Only a manager may ask whether a connection has begun a transaction. */
    private static final class JdbcManager extends DataSourceTransactionManager {
        JdbcManager(DataSource source) {
            super(source);
        }

        boolean hasTransaction() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
