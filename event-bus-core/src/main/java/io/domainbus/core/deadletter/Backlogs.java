package io.domainbus.core.deadletter;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The aggregates whose letters are being remembered or worked on. */
final class Backlogs {
    private final Map<String, Backlog> byAggregate = new HashMap<>();

    Backlog open(String aggregateId) {
        return byAggregate.computeIfAbsent(aggregateId, Backlog::new);
    }

    boolean hasErrand(String aggregateId) {
        Backlog backlog = byAggregate.get(aggregateId);
        return backlog != null && backlog.errand != null;
    }

    Optional<Instant> nextRedrive(String aggregateId, Instant now) {
        return hasErrand(aggregateId)
                ? Optional.of(now)
                : Optional.ofNullable(byAggregate.get(aggregateId))
                        .map(backlog -> backlog.ticket)
                        .map(HeapPlan.Ticket::time);
    }

    /** Forgets a backlog that nothing is left of. */
    void review(Backlog backlog) {
        if (backlog.isSpent()) {
            byAggregate.remove(backlog.aggregateId);
        }
    }
}
