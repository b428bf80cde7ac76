package io.domainbus.benchmarks.soak;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A dead-letter queue whose calls fail now and then; a write also after it has been made, as when a database's answer is
 * lost. What a close reads for its report always works.
 */
final class FlakyStore implements DeadLetterQueue {
    private static final int CALLS_PER_FAILURE = 800;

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
        maybeFail();
    }

    @Override
    public boolean park(DeadLetter letter) {
        boolean parked = unlessFailing().park(letter);
        if (parked) {
            onStored.accept(letter);
            findings.count(Count.PARKED_LETTERS);
        }
        maybeFail();
        return parked;
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        boolean removed = unlessFailing().remove(subscription, eventId);
        findings.count(Count.LETTERS_REMOVED, removed ? 1 : 0);
        maybeFail();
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
        maybeFail();
        return real;
    }

    private void maybeFail() {
        if (random.nextInt(CALLS_PER_FAILURE) == 0) {
            findings.count(Count.STORE_FAILURES);
            throw new Injected();
        }
    }
}
