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
    private final DeadLetterQueue letters;
    private final AtomicInteger refusals = new AtomicInteger();
    private volatile Predicate<String> fails = method -> false;
    private volatile String unanswered = "";
    private volatile boolean losesRemovals;

    public FlakyQueue() {
        this(DeadLetterQueue.inMemory());
    }

    public FlakyQueue(DeadLetterQueue letters) {
        this.letters = letters;
    }

    /** Fails each call whose method's name matches. What only an operator reads never fails. */
    public void failWhen(Predicate<String> methods) {
        fails = methods;
    }

    /** Makes each write of one event's letter throw after it has been made, as when a database's answer is lost. */
    public void loseAnswersFor(String label) {
        unanswered = label;
    }

    /** As {@link #loseAnswersFor}, and for the letter's removal too. */
    public void loseAllAnswersFor(String label) {
        losesRemovals = true;
        loseAnswersFor(label);
    }

    public void heal() {
        unanswered = "";
        failWhen(method -> false);
    }

    public int refusals() {
        return refusals.get();
    }

    @Override
    public void add(DeadLetter letter) {
        unlessFailing("add").add(letter);
        answer(letter);
    }

    @Override
    public boolean park(DeadLetter letter) {
        boolean parked = unlessFailing("park").park(letter);
        answer(letter);
        return parked;
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        Optional<DeadLetter> letter = letters.find(subscription, eventId);
        boolean removed = unlessFailing("remove").remove(subscription, eventId);
        letter.filter(found -> losesRemovals).ifPresent(this::answer);
        return removed;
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

    private void answer(DeadLetter letter) {
        if (Events.label(letter.event()).equals(unanswered)) {
            throw new IllegalStateException("the store's answer is lost");
        }
    }

    private DeadLetterQueue unlessFailing(String method) {
        failIfAsked(method);
        return letters;
    }

    final void failIfAsked(String method) {
        if (fails.test(method)) {
            refusals.incrementAndGet();
            throw new IllegalStateException("the store is down");
        }
    }
}
