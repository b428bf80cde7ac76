package io.domainbus.spring.publish;

import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;

/** Adds this package's listeners to every transaction manager, also to those that the application declares itself. */
public final class TransactionListeners implements BeanPostProcessor {
    private final List<TransactionExecutionListener> listeners;

    public TransactionListeners(ConfigurableApplicationContext context) {
        listeners = List.of(new Transactions(), new ClosingFlush(context::isClosed));
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager && bean instanceof PlatformTransactionManager) {
            listeners.forEach(manager::addListener);
        }
        return bean;
    }
}
