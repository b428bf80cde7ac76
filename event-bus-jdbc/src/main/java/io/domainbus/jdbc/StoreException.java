package io.domainbus.jdbc;

import io.domainbus.EventBusException;
import io.domainbus.support.Failures;

/** The database failed or refused, or a transaction's work threw a checked exception, which is the cause. */
public final class StoreException extends EventBusException {
    StoreException(String message) {
        super(message);
    }

    StoreException(String message, Throwable cause) {
        super(message + ": " + Failures.summary(cause), cause);
    }
}
