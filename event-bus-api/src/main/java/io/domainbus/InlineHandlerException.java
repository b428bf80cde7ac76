package io.domainbus;

import java.util.List;

/**
 * Inline handlers failed. The others ran, and queued subscriptions got the events, so do not publish them again. The
 * first failure is the cause, and the rest are suppressed.
 *
 * <p>After {@link EventSink#publishAndSettle} no publisher is there to be told, so an inline failure becomes a dead
 * letter instead, and parks the aggregate's later events from that method. A plain {@code publish} always runs the
 * handler.
 */
public final class InlineHandlerException extends EventBusException {
    private final List<Throwable> causes;

    public InlineHandlerException(String message, List<Throwable> causes) {
        super(message, causes.get(0));
        this.causes = List.copyOf(causes);
        causes.stream().skip(1).forEach(this::addSuppressed);
    }

    /** Returns every failure, in the order they happened. */
    public List<Throwable> causes() {
        return causes;
    }
}
