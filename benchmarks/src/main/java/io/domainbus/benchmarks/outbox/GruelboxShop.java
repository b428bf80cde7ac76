package io.domainbus.benchmarks.outbox;

import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.Submitter;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import io.domainbus.EventMetadata;
import io.domainbus.benchmarks.harness.Scratch;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;

/** gruelbox's transaction-outbox. It stores calls, so an event is one call to each listener. */
public final class GruelboxShop implements Shop {
    /** Takes the fields of an event, as types that the library stores without further set-up. */
    public interface Listeners {
        void lineAdded(
                int listener,
                UUID eventId,
                String aggregateId,
                int line,
                Instant occurredAt,
                String correlationId,
                int order,
                String product,
                int quantity);
    }

    private final TransactionManager transactions;
    private final TransactionOutbox outbox;
    private final Listeners scheduled;
    private final int listenerCount;

    GruelboxShop(Scratch database, List<Receipts> listeners, Executor executor) {
        Listeners target =
                (listener, eventId, aggregateId, line, occurredAt, correlationId, order, product, quantity) ->
                        listeners.get(listener).accept(order, line, quantity);
        listenerCount = listeners.size();
        transactions = TransactionManager.fromDataSource(database.pool);
        outbox = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> target))
                .submitter(Submitter.withExecutor(executor))
                .serializeMdc(false)
                .build();
        scheduled = outbox.schedule(Listeners.class);
    }

    @Override
    public void place(int order, List<LineAdded> events) throws SQLException {
        transactions.inTransactionThrows(tx -> {
            Shop.saveOrder(tx.connection(), order);
            for (LineAdded event : events) {
                EventMetadata about = event.metadata();
                for (int listener = 0; listener < listenerCount; listener++) {
                    scheduled.lineAdded(
                            listener,
                            about.eventId(),
                            about.aggregateId(),
                            (int) about.aggregateVersion(),
                            about.occurredAt(),
                            about.correlationId(),
                            order,
                            event.product(),
                            event.quantity());
                }
            }
        });
    }

    @Override
    public String outboxTable() {
        return "txno_outbox";
    }

    @Override
    public void close() {}
}
