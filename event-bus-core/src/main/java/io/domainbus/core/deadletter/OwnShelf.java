package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.StalledAggregate;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.core.dispatch.LentLane;
import java.util.Iterator;
import java.util.List;

/** A queue that no other instance uses. Each aggregate with letters has a backlog and a lane for as long as it has any. */
final class OwnShelf implements Shelf {
    private static final int PAGE = 100;

    private final Desk desk;
    private final Backlogs backlogs;
    private final HeapPlan plan;
    private volatile boolean loaded;

    OwnShelf(Desk desk, Backlogs backlogs) {
        this.desk = desk;
        this.backlogs = backlogs;
        plan = new HeapPlan(desk);
    }

    /** A glance at the queue spares the usual subscription a thread. */
    @Override
    public boolean mayHaveUnknownLetters() {
        loaded = loaded || desk.queue.list(desk.name, 1).isEmpty();
        return !loaded;
    }

    @Override
    public void load() {
        for (DeadLetterQueue.Backlog stored : desk.queue.backlogs(desk.name)) {
            Backlog backlog = backlogs.open(stored.first().event().aggregateId());
            backlog.letters = stored.size();
            note(backlog, stored.first());
            backlog.healable |= !desk.parks() && desk.retries() && stored.size() > 1;
            desk.call(backlog.aggregateId);
        }
        loaded = true;
    }

    @Override
    public void doubt() {}

    @Override
    public void recall(Backlog backlog, LentLane lane) {}

    @Override
    public void add(DeadLetter letter, Delivery of) {
        desk.queue.add(letter);
    }

    @Override
    public boolean park(DeadLetter letter, Delivery of) {
        return desk.queue.park(letter);
    }

    @Override
    public void note(Backlog backlog, DeadLetter letter) {
        boolean healable = letter.retryable() && desk.retries();
        backlog.healable = healable || (backlog.healable && !desk.parks());
        backlog.parked = desk.parks();
        backlog.first = desk.parks() ? Hold.First.of(letter) : null;
    }

    @Override
    public List<DeadLetter> next(Backlog backlog, boolean automatic) {
        if (automatic && !desk.parks()) {
            return healable(backlog);
        }
        List<DeadLetter> page = desk.queue.lettersOf(desk.name, backlog.aggregateId, PAGE);
        backlog.letters = page.size() < PAGE ? page.size() : Math.max(backlog.letters, PAGE);
        if (page.isEmpty()) {
            backlog.emptied();
        }
        return page;
    }

    /**
     * Letters that park nothing do not wait for each other. So an automatic redrive leaves out those that are for an
     * operator, and starts after the one at which the last failed, going round.
     */
    private List<DeadLetter> healable(Backlog backlog) {
        for (int limit = PAGE; ; limit *= 2) {
            List<DeadLetter> letters = desk.queue.lettersOf(desk.name, backlog.aggregateId, limit);
            List<DeadLetter> healable =
                    letters.stream().filter(DeadLetter::retryable).toList();
            List<DeadLetter> page = healable.stream()
                    .filter(letter -> letter.position() > backlog.passed)
                    .toList();
            if (!page.isEmpty()) {
                return page;
            } else if (letters.size() < limit) {
                backlog.passed = 0;
                backlog.healable = !healable.isEmpty();
                return healable;
            }
        }
    }

    @Override
    public boolean claim(DeadLetter letter) {
        return true;
    }

    @Override
    public boolean holdsClaim(String aggregateId) {
        return true;
    }

    @Override
    public void release(String aggregateId) {}

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public boolean remove(DeadLetter letter) {
        desk.queue.remove(desk.name, letter.event().eventId());
        return true;
    }

    @Override
    public void failedAgain(DeadLetter letter) {
        desk.queue.add(letter);
    }

    @Override
    public Iterator<String> aggregates() {
        return desk.queue.backlogs(desk.name).stream()
                .map(backlog -> backlog.first().event().aggregateId())
                .iterator();
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        return List.of();
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public void close() {}
}
