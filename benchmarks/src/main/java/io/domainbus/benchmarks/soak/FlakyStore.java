package io.domainbus.benchmarks.soak;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/** A dead-letter queue that refuses a call now and then. What a close reads for its report always works. */
final class FlakyStore implements DeadLetterQueue {
    private static final int CALLS_PER_FAILURE = 500;

    private final DeadLetterQueue real;
    private final Random random;
    private final Consumer<DeadLetter> onStored;
    private final Findings findings;

    FlakyStore(DeadLetterQueue real, long seed, Consumer<DeadLetter> onStored, Findings findings) {
        this.real = real;
        this.onStored = onStored;
        this.findings = findings;
        random = new Random(seed);
    }

    @Override
    public void add(DeadLetter letter) {
        unlessFailing().add(letter);
        onStored.accept(letter);
        findings.count(Count.DEAD_LETTERS);
    }

    @Override
    public boolean park(DeadLetter letter) {
        boolean parked = unlessFailing().park(letter);
        if (parked) {
            onStored.accept(letter);
            findings.count(Count.PARKED_LETTERS);
        }
        return parked;
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        boolean removed = unlessFailing().remove(subscription, eventId);
        findings.count(Count.LETTERS_REMOVED, removed ? 1 : 0);
        return removed;
    }

    @Override
    public Optional<DeadLetter> find(String subscription, UUID eventId) {
        return unlessFailing().find(subscription, eventId);
    }

    @Override
    public List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return unlessFailing().lettersOf(subscription, aggregateId, limit);
    }

    @Override
    public List<Backlog> backlogs(String subscription) {
        return unlessFailing().backlogs(subscription);
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return real.list(subscription, afterPosition, limit);
    }

    @Override
    public Map<String, Long> countsBySubscription() {
        return real.countsBySubscription();
    }

    private DeadLetterQueue unlessFailing() {
        if (random.nextInt(CALLS_PER_FAILURE) == 0) {
            findings.count(Count.STORE_FAILURES);
            throw new Injected();
        }
        return real;
    }
}
