package io.domainbus.jdbc;

import io.domainbus.EventBusException;
import io.domainbus.support.Failures;
import org.jspecify.annotations.Nullable;

/** The database failed or refused, or a transaction's work threw a checked exception, which is the cause. */
public final class StoreException extends EventBusException {
    StoreException(String message, @Nullable Throwable cause) {
        super(cause == null ? message : message + ": " + Failures.summary(cause), cause);
    }
}
