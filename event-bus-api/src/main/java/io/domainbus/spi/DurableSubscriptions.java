package io.domainbus.spi;

import java.time.Instant;
import java.util.NoSuchElementException;

/** What an operator can do to the subscriptions of an outbox, on whichever instance they run. Each call blocks. */
public interface DurableSubscriptions {

    /**
     * Ends a subscription that is gone for good: its events are no longer kept for it, and its dead letters are removed.
     *
     * @throws NoSuchElementException if there is no such subscription
     * @throws IllegalStateException if a live instance still subscribes it
     */
    void retire(String name);

    /**
     * Has a subscription handle events again, from the first in the log that occurred at this time or later. A handler that
     * takes effect once takes effect again. The replay begins when the handlers that are running have ended.
     *
     * @throws NoSuchElementException if there is no such subscription
     */
    void replay(String name, Instant from);
}
