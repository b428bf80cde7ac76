package io.domainbus;

import java.time.Duration;

/**
 * Hears what the bus does. Calls come from publishers' and handlers' threads and from event loops, so they must be quick
 * and thread-safe. What an observer throws is logged, and harms nothing.
 */
public interface BusObserver {
    default void onSubscribed(Subscription subscription) {}

    /** The subscription has closed, and its counts are final. */
    default void onClosed(Subscription subscription) {}

    /** The bus has accepted the event, whether or not any subscription receives it. A handler may have started already. */
    default void onPublished(DomainEvent event) {}

    /** No subscription receives the event. */
    default void onUnrouted(DomainEvent event) {}

    /** A dropping or sliding buffer discarded the event, or its publisher withdrew it. */
    default void onDropped(String subscription, DomainEvent event) {}

    /** An attempt failed: queued or inline, first or last. */
    default void onFailure(String subscription, DomainEvent event, Throwable error) {}

    /** The failed attempt will be repeated after the delay; retries count from 1. */
    default void onRetry(String subscription, DomainEvent event, Throwable error, int retry, Duration delay) {}

    /** A letter was stored: an event that failed, or one parked behind it. */
    default void onDeadLetter(DeadLetter letter) {}

    /** Returns whether this observer wants {@link #onAttemptTimed}, which costs two clock reads an attempt. */
    default boolean timesAttempts() {
        return false;
    }

    /** An attempt ended, well or badly, after this long. */
    default void onAttemptTimed(String subscription, long nanos) {}
}
