package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import java.io.Serializable;
import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open transaction. What it publishes goes to the outbox, and is delivered if and only if the transaction commits.
 * It belongs to one thread, and refuses use once the work that it was given to has returned.
 */
public interface Tx extends EventPublisher {
    /**
     * Returns the transaction's connection. Do not commit it, roll it back (except to a savepoint) or close it. Once an
     * error has ended the transaction, every further statement fails, and so does the commit.
     */
    Connection connection();

    /**
     * Writes the events to the outbox, in list order.
     *
     * @throws IllegalArgumentException if the codec refuses one of them; none has been written
     * @throws StoreException if the database fails
     */
    @Override
    void publishAll(List<? extends DomainEvent> events);

    /** Work that commits by returning, and rolls back by throwing. */
    @FunctionalInterface
    interface Action {
        void run(Tx tx) throws Exception;
    }

    /** An {@link Action} with a result. */
    @FunctionalInterface
    interface Work<T extends @Nullable Object> {
        T run(Tx tx) throws Exception;
    }

    /** Handles an event in a transaction that also marks it as processed. Whatever it throws fails the attempt. */
    @FunctionalInterface
    interface Handler<E> extends Serializable {
        void handle(E event, Tx tx) throws Exception;
    }

    /** As {@link Handler}, for the events of a batch that are not marked yet. The list is never empty. */
    @FunctionalInterface
    interface BatchHandler<E> extends Serializable {
        void handle(List<E> events, Tx tx) throws Exception;
    }
}
