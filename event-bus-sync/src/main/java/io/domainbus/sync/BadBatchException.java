package io.domainbus.sync;

import io.domainbus.EventBusException;

/** The backend broke its side of the contract. Nothing of the batch is applied. */
final class BadBatchException extends EventBusException {
    BadBatchException(String message) {
        super(message);
    }
}
