package io.domainbus.spi;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A durable source of events, such as the outbox's log or a Kafka topic, as a bus sees it. It keeps each subscription's
 * progress under its name, and feeds it through a {@link Track}. Calls come from any thread.
 */
public interface Source extends Probe {
    /** A subscription exists. If the caller may wait, the source should have recorded the name when this returns. */
    void opened(Recipient recipient, boolean callerMayWait);

    /**
     * The subscription is closing, and its tracks are paused for good. The stage completes once they are quiet, their
     * progress is saved, and another instance may go on. It never fails, and gives up on a store that does not answer.
     * Called once, and must not block.
     */
    CompletionStage<Void> closing(Recipient recipient);

    /** The bus has closed, after all its subscriptions. It must not block. */
    void busClosed();

    /** Returns its subscriptions, if an operator can retire and replay them. */
    default Optional<DurableSubscriptions> durableSubscriptions() {
        return Optional.empty();
    }
}
