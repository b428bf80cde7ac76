package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Sees a Spring transaction that events have joined to its end. Loaded only if Spring is there. */
final class SpringTransaction implements TransactionSynchronization {
    private final Connection connection;
    private final Runnable wake;

    /** Whether events were written that no commit of Spring's has covered yet. */
    private boolean uncommitted = true;

    private SpringTransaction(Connection connection, Runnable wake) {
        this.connection = connection;
        this.wake = wake;
    }

    /** Returns false if the connection is not one that Spring has bound to this thread. */
    static boolean join(Connection connection, Runnable wake) throws SQLException {
        if (!isBound(connection)) {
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
        Connection real = Joining.behind(connection);
        TransactionSynchronizationManager.getSynchronizations().stream()
                .filter(each -> each instanceof SpringTransaction joined
                        && joined.connection.equals(real)
                        && joined.wake.equals(wake))
                .findAny()
                .ifPresentOrElse(
                        joined -> ((SpringTransaction) joined).uncommitted = true,
                        () -> TransactionSynchronizationManager.registerSynchronization(
                                new SpringTransaction(real, wake)));
        return true;
    }

    private static boolean isBound(Connection connection) throws SQLException {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof ConnectionHolder holder
                    && holder.getConnectionHandle() != null
                    && Joining.behind(holder.getConnection()).equals(Joining.behind(connection))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void beforeCompletion() {
        uncommitted = false;
    }

    /** In {@code afterCommit} the transaction still looks open, but Spring commits nothing more. */
    @Override
    public void afterCompletion(int status) {
        try {
            if (status == STATUS_COMMITTED && uncommitted) {
                connection.commit();
            }
        } catch (SQLException failure) {
            throw new StoreException("Cannot store the events that were published after the commit", failure);
        }
        wake.run();
    }
}
