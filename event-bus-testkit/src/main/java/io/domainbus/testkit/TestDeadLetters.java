package io.domainbus.testkit;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetters;
import java.util.List;
import java.util.Map;

/** The engine's dead letters, up to date. A letter that a test lists or counts is a failure that it has noticed. */
record TestDeadLetters(DeadLetters engine, ManualScheduler scheduler, Faults faults) implements DeadLetters {
    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        List<DeadLetter> letters = scheduler.read(() -> engine.list(subscription, afterPosition, limit));
        letters.forEach(letter -> faults.notice(subscription, letter.event().eventId()));
        return letters;
    }

    @Override
    public Map<String, Long> countsBySubscription() {
        Map<String, Long> counts = scheduler.read(engine::countsBySubscription);
        faults.unnoticed().stream()
                .map(HandlerFailure::subscription)
                .distinct()
                .forEach(subscription -> list(subscription, Integer.MAX_VALUE));
        return counts;
    }
}
