package io.domainbus.spring.publish;

import java.util.function.BooleanSupplier;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;

/**
 * Flushes each transaction that commits while the application closes. Once its factory has closed, Hibernate skips the flush and
 * commits all the same, which would store an event or a mark without the entities. An explicit flush fails instead.
 */
record ClosingFlush(BooleanSupplier closing) implements TransactionExecutionListener {
    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (closing.getAsBoolean() && !transaction.isReadOnly() && transaction instanceof TransactionStatus status) {
            status.flush();
        }
    }
}
