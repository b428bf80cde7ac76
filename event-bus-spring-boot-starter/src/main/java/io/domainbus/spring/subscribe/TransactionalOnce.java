package io.domainbus.spring.subscribe;

import io.domainbus.OnceRunner;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.diagnostics.StartupMistake;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.StringUtils;

/** Runs a handler in a Spring transaction, in which the stores set its marks. */
public final class TransactionalOnce implements OnceRunners {
    private final BeanFactory beans;
    private final JdbcStores stores;

    public TransactionalOnce(BeanFactory beans, JdbcStores stores) {
        this.beans = beans;
        this.stores = stores;
    }

    @Override
    public OnceRunner under(TransactionAttribute transaction) {
        PlatformTransactionManager manager = manager(transaction.getQualifier());
        OnceRunner marking = stores.onceIn(() -> DataSourceUtils.getConnection(stores.dataSource()));
        return (options, events, handler) -> {
            TransactionStatus status = manager.getTransaction(transaction);
            AutoCloseable rollback = () -> {
                if (!status.isCompleted()) {
                    manager.rollback(status);
                }
            };
            try (rollback) {
                marking.run(options, events, handler);
                manager.commit(status);
            }
        };
    }

    private PlatformTransactionManager manager(@Nullable String qualifier) {
        PlatformTransactionManager manager = StringUtils.hasText(qualifier)
                ? BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, PlatformTransactionManager.class, qualifier)
                : beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
        if (manager == null || !coversTheStores(manager)) {
            throw new StartupMistake(
                    "A subscriber has once = true, but "
                            + (manager == null
                                    ? "there is no transaction manager, or several and no primary one."
                                    : "its transaction manager does not manage the data source that has the marks."),
                    "Name a JDBC or JPA transaction manager of the outbox's data source on the subscriber, as in"
                            + " @Transactional(\"ordersTransactionManager\").");
        }
        return manager;
    }

    private boolean coversTheStores(PlatformTransactionManager manager) {
        TransactionStatus trial = manager.getTransaction(null);
        try {
            return TransactionSynchronizationManager.hasResource(stores.dataSource());
        } finally {
            manager.rollback(trial);
        }
    }
}
