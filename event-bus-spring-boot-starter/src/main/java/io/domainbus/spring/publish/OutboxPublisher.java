package io.domainbus.spring.publish;

import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import io.domainbus.jdbc.JdbcStores;
import java.util.List;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Stores events in the open transaction, or else in one of their own. */
public final class OutboxPublisher implements EventPublisher {
    private final JdbcStores stores;
    private final EventPublisher joining;

    public OutboxPublisher(JdbcStores stores) {
        this.stores = stores;
        joining = stores.outbox().publisher(() -> DataSourceUtils.getConnection(stores.dataSource()));
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        Runnable storeAlone = () -> stores.useTransaction(tx -> tx.publishAll(events));
        if (!Transactions.isOpen()) {
            storeAlone.run();
        } else if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            AfterCommit.run(storeAlone); // it can write nothing, so there is nothing to commit together with
        } else {
            joining.publishAll(events);
        }
    }
}
