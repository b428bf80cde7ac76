package io.domainbus.core.deadletter;

import java.util.HashMap;
import java.util.Map;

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

    /** Forgets a backlog that nothing is left of. */
    void review(Backlog backlog) {
        if (backlog.isSpent()) {
            byAggregate.remove(backlog.aggregateId);
        }
    }
}
