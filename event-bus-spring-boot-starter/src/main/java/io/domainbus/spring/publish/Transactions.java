package io.domainbus.spring.publish;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells whether this thread's transaction is open. Spring calls one active until its {@code afterCommit} callbacks have run, though
 * it commits nothing more. So this listens to the transaction managers, and notes the commit before any other callback.
 */
public final class Transactions implements TransactionExecutionListener {
    Transactions() {}

    public static boolean isOpen() {
        return isActive()
                && TransactionSynchronizationManager.getSynchronizations().stream()
                        .noneMatch(each -> each instanceof Commit commit && commit.happened);
    }

    static boolean isActive() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure == null && transaction.isNewTransaction() && isActive()) {
            TransactionSynchronizationManager.registerSynchronization(new Commit());
        }
    }

    private static final class Commit implements TransactionSynchronization {
        boolean happened;

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            happened = true;
        }
    }
}
