package io.domainbus;

/** A bounded buffer had no room for a call, and no queued subscription got any of its events. */
public final class BufferFullException extends EventBusException {
    private final String subscription;

    public BufferFullException(String subscription, String message) {
        super(message);
        this.subscription = subscription;
    }

    /** Returns the name of the subscription whose buffer was full. */
    public String subscription() {
        return subscription;
    }
}
