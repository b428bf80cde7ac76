package io.domainbus.sync.handover;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;

/**
 * The dead letters of one aggregate on a bus that keeps them in memory. They die with the process, so their events must
 * stay in a durable store, to be published again at the next start.
 */
record Letters(DeadLetters queue, String aggregateId) {
    /** Returns the version before that of the first event which is a letter, or {@link Long#MAX_VALUE}. */
    long clearUpTo(Class<? extends DomainEvent> type) {
        long clear = Long.MAX_VALUE;
        for (String subscription : queue.countsBySubscription().keySet()) {
            if (!(queue instanceof DeadLetterQueue searchable)) {
                return 0;
            }
            for (DeadLetter first : searchable.lettersOf(subscription, aggregateId, 1)) {
                DomainEvent event = first.event();
                clear = Math.min(clear, type.isInstance(event) ? event.aggregateVersion() - 1 : 0);
            }
        }
        return clear;
    }
}
