package io.domainbus;

import io.domainbus.support.Checks;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

    /** As {@link #list(String, long, int)}, of the letters that a filter picks. */
    default List<DeadLetter> list(String subscription, LetterFilter filter, long afterPosition, int limit) {
        return scan(subscription, filter, afterPosition)
                .limit(Checks.atLeast(0, limit, "limit"))
                .toList();
    }

    /** Counts those of a subscription's letters that a filter picks. */
    default long count(String subscription, LetterFilter filter) {
        return scan(subscription, filter, 0).count();
    }

    /** Counts a subscription's letters of the commonest {@link DeadLetter#errorKind()}s, and gives the commonest first. */
    default Map<String, Long> countsByErrorKind(String subscription, int limit) {
        return ErrorKinds.commonest(scan(subscription, LetterFilter.ALL, 0).map(DeadLetter::errorKind), limit);
    }

    /** Counts the letters of each subscription that has any, also of those that no longer exist. */
    Map<String, Long> countsBySubscription();

    /** Counts the letters of all subscriptions. */
    default long size() {
        return countsBySubscription().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private Stream<DeadLetter> scan(String subscription, LetterFilter filter, long afterPosition) {
        int size = 200;
        return Stream.iterate(
                        list(subscription, afterPosition, size),
                        page -> !page.isEmpty(),
                        page -> list(subscription, page.get(page.size() - 1).position(), size))
                .flatMap(List::stream)
                .filter(letter -> filter.picks(letter.event(), letter.errorKind()));
    }
}
