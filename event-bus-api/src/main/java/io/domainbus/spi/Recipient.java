package io.domainbus.spi;

import io.domainbus.SubscriptionOptions;
import io.domainbus.UndecodableEvent;

/** One subscription, as a {@link Source} sees it. Equal only to itself, and safe to use from any thread. */
public interface Recipient {
    /** Returns the options in effect, which have a name. */
    SubscriptionOptions options();

    default String name() {
        return options().name().orElseThrow();
    }

    /** Returns whether the handler receives events of this class. */
    boolean takes(Class<?> type);

    /** Returns whether it receives the event. One that cannot be decoded may be anybody's, and becomes a letter. */
    default boolean takes(Envelope envelope) {
        return envelope.event() instanceof UndecodableEvent
                || takes(envelope.event().getClass());
    }

    /**
     * Starts to feed it from one stream, without blocking. No event starts before the bus has learnt which aggregates
     * the stream's last reader left with dead letters.
     *
     * @param maxInFlight how many events it holds at most; a large one counts once for each 4 KB
     */
    Track open(Progress from, int maxInFlight, Track.Reader reader);
}
