package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.spi.Backoff;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The aggregates that have letters. It also learns of those that this subscription did not store itself: an earlier
 * run's, or another instance's. While those are being loaded, no event starts.
 */
final class Backlogs {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(5);

    private final Desk desk;
    private final Ownership ownership;
    private final Map<String, Backlog> byAggregate = new HashMap<>();
    private boolean watching;

    Backlogs(Desk desk, Ownership ownership) {
        this.desk = desk;
        this.ownership = ownership;
    }

    Backlog open(String aggregateId) {
        return byAggregate.computeIfAbsent(aggregateId, Backlog::new);
    }

    /** Forgets a backlog that nothing is left of, and keeps an eye on any other. */
    void review(Backlog backlog) {
        if (backlog.isSpent()) {
            byAggregate.remove(backlog.aggregateId);
        } else {
            watch();
        }
    }

    /** From any thread. A glance at an in-memory queue spares the usual subscription a thread. */
    void loadAtStart() {
        try {
            if (!desk.isShared() && desk.queue.list(desk.name, 1).isEmpty()) {
                return;
            }
        } catch (RuntimeException failure) {
            desk.setup.log().error("could not read its dead letters, and starts nothing until it has", failure);
        }
        reload();
    }

    /** From any thread. */
    void reload() {
        Registration suspension = desk.suspendDispatch();
        desk.run(() -> load(suspension, 0));
    }

    private void load(Registration suspension, int failures) {
        if (read()) {
            suspension.close();
        } else {
            desk.later(Backoff.after(failures + 1), () -> load(suspension, failures + 1));
        }
    }

    /** Unparks an aggregate whose letters its owner has dealt with. */
    void recheck(String aggregateId) {
        try {
            Backlog backlog = byAggregate.get(aggregateId);
            if (backlog != null
                    && desk.queue.lettersOf(desk.name, aggregateId, 1).isEmpty()) {
                emptied(backlog);
            }
        } catch (Throwable unreadable) {
            desk.report(unreadable);
        }
    }

    /**
     * Reads a shared queue again now and then while an aggregate has letters, since another instance may redrive it. Order
     * does not depend on this: an event that finds no letter to park behind unparks its aggregate too.
     */
    private void watch() {
        if (!watching && desk.isShared() && !byAggregate.isEmpty()) {
            watching = true;
            // The more there is to read, the less often.
            desk.later(WATCH_INTERVAL.plusMillis(byAggregate.size()), () -> {
                watching = false;
                read();
                desk.run(this::watch); // after the lanes that the read has called
            });
        }
    }

    /** Returns false if the queue cannot be read. */
    private boolean read() {
        List<DeadLetterQueue.Backlog> stored;
        try {
            stored = desk.queue.backlogs(desk.name);
        } catch (Throwable unreadable) {
            desk.report(unreadable);
            return false;
        }
        Set<Backlog> others = new HashSet<>(byAggregate.values());
        for (DeadLetterQueue.Backlog each : stored) {
            others.remove(update(each.first(), each.size()));
        }
        others.forEach(this::emptied);
        return true;
    }

    private Backlog update(DeadLetter first, long size) {
        Backlog backlog = open(first.event().aggregateId());
        boolean retries = desk.setup.retry().retries() > 0;
        boolean changed = backlog.letters != size;
        backlog.letters = size;
        if (!desk.parks()) {
            backlog.healable |= changed && retries && (first.retryable() || size > 1);
        } else if (backlog.first == null || !backlog.first.isOf(first)) {
            backlog.first = Hold.First.of(first);
            backlog.healable = retries && first.retryable();
            changed = true;
        }
        if (hasBecomeDecodable(first) && ownership.claims(backlog.aggregateId)) {
            backlog.errand().redrive(false);
            changed = true;
        }
        if (changed) {
            desk.call(backlog.aggregateId);
        }
        return backlog;
    }

    private void emptied(Backlog backlog) {
        backlog.emptied();
        desk.call(backlog.aggregateId);
    }

    private static boolean hasBecomeDecodable(DeadLetter letter) {
        return !(letter.event() instanceof UndecodableEvent)
                && letter.error()
                        .filter(error -> error.type().equals(UndecodableEventException.class.getName()))
                        .isPresent();
    }
}
