package io.domainbus.benchmarks.projection;

import io.domainbus.benchmarks.harness.Scratch;
import java.util.List;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.axonframework.common.transaction.Transaction;
import org.axonframework.common.transaction.TransactionManager;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessageHandler;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.PropagatingErrorHandler;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.pooled.PooledStreamingEventProcessor;
import org.axonframework.eventhandling.tokenstore.jdbc.JdbcTokenStore;
import org.axonframework.eventhandling.tokenstore.jdbc.PostgresTokenTableFactory;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.eventsourcing.eventstore.jdbc.JdbcEventStorageEngine;
import org.axonframework.eventsourcing.eventstore.jdbc.PostgresEventTableFactory;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.json.JacksonSerializer;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionStatus;

/** A pooled streaming processor with a segment for each worker, on Axon's JDBC event and token stores and Spring's transactions. */
final class AxonProjector implements Projector {
    /** The payload. Axon keeps the rest in its message. */
    public record Credit(int account, long cents) {}

    private final TransactionManager transactions;
    private final JdbcEventStorageEngine storage;
    private final PooledStreamingEventProcessor processor;

    AxonProjector(Scratch database, Balances balances, int batchSize) {
        DataSource joining = new TransactionAwareDataSourceProxy(database.pool);
        Serializer json = JacksonSerializer.defaultSerializer();
        transactions = transactionsOn(database.pool);
        storage = JdbcEventStorageEngine.builder()
                .connectionProvider(joining::getConnection)
                .transactionManager(transactions)
                .eventSerializer(json)
                .snapshotSerializer(json)
                .batchSize(1_000)
                .build();
        storage.createSchema(PostgresEventTableFactory.INSTANCE);
        JdbcTokenStore tokens = JdbcTokenStore.builder()
                .connectionProvider(joining::getConnection)
                .serializer(json)
                .build();
        tokens.createSchema(PostgresTokenTableFactory.INSTANCE);
        EventMessageHandler handler = message -> {
            Credit credit = (Credit) message.getPayload();
            long version = ((DomainEventMessage<?>) message).getSequenceNumber();
            balances.apply(DataSourceUtils.getConnection(database.pool), credit.account, credit.cents, version);
            return null;
        };
        processor = PooledStreamingEventProcessor.builder()
                .name("balances")
                .eventHandlerInvoker(SimpleEventHandlerInvoker.builder()
                        .eventHandlers(handler)
                        .listenerInvocationErrorHandler(PropagatingErrorHandler.instance())
                        .build())
                .messageSource(
                        EmbeddedEventStore.builder().storageEngine(storage).build())
                .tokenStore(tokens)
                .transactionManager(transactions)
                .coordinatorExecutor(Executors.newScheduledThreadPool(1))
                .workerExecutor(Executors.newScheduledThreadPool(WORKERS))
                .initialSegmentCount(WORKERS)
                .initialToken(source -> null)
                .batchSize(batchSize)
                .build();
    }

    @Override
    public void store(List<Credited> events) {
        transactions.executeInTransaction(() -> storage.appendEvents(events.stream()
                .map(event -> new GenericDomainEventMessage<>(
                        "account",
                        event.aggregateId(),
                        event.aggregateVersion(),
                        new Credit(event.account(), event.cents())))
                .toList()));
    }

    @Override
    public void start() {
        processor.start();
    }

    @Override
    public void stop() {
        processor.shutDown();
    }

    private static TransactionManager transactionsOn(DataSource pool) {
        DataSourceTransactionManager spring = new DataSourceTransactionManager(pool);
        return () -> {
            TransactionStatus status = spring.getTransaction(null);
            return new Transaction() {
                @Override
                public void commit() {
                    spring.commit(status);
                }

                @Override
                public void rollback() {
                    spring.rollback(status);
                }
            };
        };
    }
}
