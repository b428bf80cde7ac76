package io.domainbus;

import java.util.List;
import java.util.Map;

/**
 * The read side of the dead-letter queue. Safe to use from any thread. On a durable queue these calls block, and throw
 * {@link EventBusException} if the store fails.
 */
public interface DeadLetters {
    /** Returns a subscription's letters, oldest first. */
    default List<DeadLetter> list(String subscription, int limit) {
        return list(subscription, 0, limit);
    }

    /** Returns the next page: the letters after a {@link DeadLetter#position()}, whether or not that letter remains. */
    List<DeadLetter> list(String subscription, long afterPosition, int limit);

    /** Counts the letters of each subscription that has any, also of those that no longer exist. */
    Map<String, Long> countsBySubscription();

    /** Counts the letters of all subscriptions. */
    default long size() {
        return countsBySubscription().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
