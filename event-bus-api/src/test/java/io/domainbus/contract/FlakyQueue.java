package io.domainbus.contract;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** An in-memory dead-letter queue whose calls a test can make fail. */
public class FlakyQueue implements DeadLetterQueue {
    private final DeadLetterQueue letters = DeadLetterQueue.inMemory();
    private final AtomicInteger refusals = new AtomicInteger();
    private volatile Predicate<String> fails = method -> false;

    /** Fails each call whose method's name matches. What only an operator reads never fails. */
    public void failWhen(Predicate<String> methods) {
        fails = methods;
    }

    public void heal() {
        failWhen(method -> false);
    }

    public int refusals() {
        return refusals.get();
    }

    @Override
    public void add(DeadLetter letter) {
        unlessFailing("add").add(letter);
    }

    @Override
    public boolean park(DeadLetter letter) {
        return unlessFailing("park").park(letter);
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        return unlessFailing("remove").remove(subscription, eventId);
    }

    @Override
    public Optional<DeadLetter> find(String subscription, UUID eventId) {
        return unlessFailing("find").find(subscription, eventId);
    }

    @Override
    public List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return unlessFailing("lettersOf").lettersOf(subscription, aggregateId, limit);
    }

    @Override
    public List<Backlog> backlogs(String subscription) {
        return unlessFailing("backlogs").backlogs(subscription);
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return letters.list(subscription, afterPosition, limit);
    }

    @Override
    public Map<String, Long> countsBySubscription() {
        return letters.countsBySubscription();
    }

    private DeadLetterQueue unlessFailing(String method) {
        if (fails.test(method)) {
            refusals.incrementAndGet();
            throw new IllegalStateException("the store is down");
        }
        return letters;
    }
}
