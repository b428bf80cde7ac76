package io.domainbus.spring;

import java.time.Duration;

/** Lets a test wait for the handlers of what it has published. The starter declares one. */
public interface PendingEvents {
    /**
     * Returns once every committed event, and all that its handlers have published in turn, has been handled or has become a
     * dead letter.
     *
     * @throws IllegalStateException if that takes longer than the limit, saying what is stuck; or if this thread's transaction is
     *     still open, since its events are not committed
     */
    void await(Duration limit);

    /** Waits for up to 30 s. */
    default void await() {
        await(Duration.ofSeconds(30));
    }
}
