package io.domainbus.sync.handover;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import java.util.List;
import java.util.Optional;

/**
 * The dead letters of one aggregate on a bus that keeps them in memory. They die with the process, so their events must
 * stay in a durable store, to be published again at the next start.
 */
record Letters(DeadLetters queue, String aggregateId) {
    /** Returns the version before that of the first event which is a letter, or {@link Long#MAX_VALUE}. */
    long clearUpTo(Class<? extends DomainEvent> type) {
        return queue.countsBySubscription().keySet().stream()
                .flatMap(subscription -> firstOf(subscription).stream())
                .map(DeadLetter::event)
                .mapToLong(event -> type.isInstance(event) ? event.aggregateVersion() - 1 : 0)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** A wrapper of a bus may show only the queue's read side, which cannot search. */
    private Optional<DeadLetter> firstOf(String subscription) {
        List<DeadLetter> letters = queue instanceof DeadLetterQueue searchable
                ? searchable.lettersOf(subscription, aggregateId, 1)
                : queue.list(subscription, Integer.MAX_VALUE);
        return letters.stream()
                .filter(letter -> letter.event().aggregateId().equals(aggregateId))
                .findFirst();
    }
}
