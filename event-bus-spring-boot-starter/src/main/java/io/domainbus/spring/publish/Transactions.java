package io.domainbus.spring.publish;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells whether this thread's transaction is open. Spring calls one active until its {@code afterCommit} callbacks have run, though
 * it commits nothing more. So, as a bean, this listens to each transaction manager, and notes the commit before any other callback.
 */
public final class Transactions implements BeanPostProcessor, TransactionExecutionListener {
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
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager
                && bean instanceof PlatformTransactionManager
                && !manager.getTransactionExecutionListeners().contains(this)) {
            manager.addListener(this);
        }
        return bean;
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
