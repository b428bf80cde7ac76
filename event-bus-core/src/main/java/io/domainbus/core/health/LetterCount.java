package io.domainbus.core.health;

import io.domainbus.DeadLetters;
import io.domainbus.Health;
import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.Problem;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.Probe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks at the dead-letter queue, which shows among the sources only while it fails. */
final class LetterCount implements Probe {
    private final DeadLetters letters;

    /** Read once for each subscription, for as long as it has letters. */
    private final Map<String, List<Problem>> oldest = new HashMap<>();

    LetterCount(DeadLetters letters) {
        this.letters = letters;
    }

    @Override
    public Health look() {
        Map<String, Long> counts = letters.countsBySubscription();
        oldest.keySet().retainAll(counts.keySet());
        return new Health(
                counts.entrySet().stream()
                        .map(count -> new Health.OfSubscription(
                                count.getKey(),
                                oldest.computeIfAbsent(count.getKey(), this::readOldest),
                                Lag.NONE,
                                count.getValue(),
                                Optional.empty(),
                                0))
                        .toList(),
                List.of());
    }

    /** Only a durable queue can have letters that are older than this bus. */
    private List<Problem> readOldest(String subscription) {
        return letters instanceof DurableDeadLetterQueue
                ? letters.list(subscription, 1).stream()
                        .map(first ->
                                new Problem(Problem.Kind.HOLDING_LETTERS, first.attemptedAt(), "Its oldest letter"))
                        .toList()
                : List.of();
    }

    @Override
    public Health unheard() {
        return new Health(
                List.of(),
                List.of(new OfSource(OfSource.Kind.LETTERS, "dead letters", List.of(), Lag.NONE, Optional.empty())));
    }
}
