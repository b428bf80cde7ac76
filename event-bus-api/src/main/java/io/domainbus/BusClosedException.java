package io.domainbus;

/** The bus or a subscription is closing or closed. */
public final class BusClosedException extends EventBusException {
    public BusClosedException(String message) {
        super(message);
    }
}
