package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.EventBusException;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import io.domainbus.UndecodableEvent;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.core.dispatch.Suspects;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.EventNames;
import io.domainbus.spi.SharedLetters;
import io.domainbus.spi.Tenure;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A durable queue, which any instance may change at any time. Nothing is remembered of an aggregate but a bit among the
 * {@link Suspects}, so memory does not grow with the letters. A redrive reads and claims one letter at a time.
 */
final class SharedShelf implements Shelf {
    private static final int PAGE = 1_000;

    private final Desk desk;
    private final SharedLetters letters;
    private final SharedPlan plan;

    private final Runnable beforeRedrive;

    /** Whether every aggregate is a suspect. */
    private volatile boolean doubting;

    /** The false alarms that may yet pass before the suspects are worth loading again. */
    private long tolerance;

    SharedShelf(
            Desk desk,
            DurableDeadLetterQueue queue,
            Backlogs backlogs,
            BooleanSupplier started,
            Runnable heal,
            Runnable beforeRedrive) {
        this.desk = desk;
        this.beforeRedrive = beforeRedrive;
        plan = new SharedPlan(desk, backlogs, this::letters);
        letters = queue.open(desk.setup.options(), () -> {
            if (started.getAsBoolean()) {
                plan.wake(heal);
            }
        });
    }

    private SharedLetters letters() {
        return letters;
    }

    @Override
    public boolean mayHaveUnknownLetters() {
        return true;
    }

    @Override
    public void load() {
        doubting = false;
        letters.inherit();
        Suspects suspects = new Suspects();
        long count = 0;
        for (Iterator<String> all = desk.parks() ? aggregates() : Collections.emptyIterator(); all.hasNext(); count++) {
            suspects.add(all.next());
        }
        desk.suspect(suspects);
        tolerance = 16 + count / 8;
    }

    /** It costs no query until an event comes, and the false alarms then soon have the suspects loaded. */
    @Override
    public void doubt() {
        if (!doubting && desk.parks() && !desk.setup.options().isInline()) {
            Registration suspension = desk.suspendDispatch();
            desk.run(() -> {
                desk.suspect(Suspects.all());
                doubting = true;
                suspension.close();
            });
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // the constant is equal to other holds
    public void recall(Backlog backlog, LentLane lane) {
        Hold hold = lane.hold();
        if (backlog.parked || hold == null || !desk.parks()) {
            return;
        }
        backlog.parked = hold == Hold.IN_QUEUE || letters.has(backlog.aggregateId);
        if (!backlog.parked && --tolerance < 0) {
            load();
        }
    }

    @Override
    public void add(DeadLetter letter, Delivery of) {
        letters.add(letter, of.envelope(), of.tenure(), dueIn(letter));
    }

    @Override
    public boolean park(DeadLetter letter, Delivery of) {
        return letters.park(letter, of.envelope(), of.tenure());
    }

    @Override
    public void note(Backlog backlog, DeadLetter letter) {
        backlog.parked = desk.parks();
    }

    @Override
    public List<DeadLetter> next(Backlog backlog, boolean automatic) {
        Optional<DeadLetter> first = letters.first(backlog.aggregateId, automatic && !desk.parks());
        backlog.parked = desk.parks() && first.isPresent();
        if (first.isPresent() && isForOtherCode(first.get(), automatic)) {
            // With any delay, this instance could be the first to find it due each time.
            letters.leaveDue(first.get());
            if (!automatic) {
                throw new EventBusException("Only another version of " + desk.setup.log() + " takes "
                        + EventNames.describe(first.get().event()) + ". The redrive is left to its instance.");
            }
            return List.of();
        }
        return first.stream().toList();
    }

    private boolean isForOtherCode(DeadLetter letter, boolean automatic) {
        return letter.event() instanceof UndecodableEvent
                ? automatic && letters.isTakenElsewhere(letter)
                : !desk.setup.handler().accepts().test(letter.event().getClass()) && letters.isTakenElsewhere(letter);
    }

    @Override
    public boolean claim(DeadLetter letter) {
        beforeRedrive.run();
        return letters.claim(letter);
    }

    @Override
    public Tenure tenureOf(DeadLetter letter) {
        return letters.tenureOf(letter);
    }

    @Override
    public boolean holdsClaim(String aggregateId) {
        return letters.holdsClaim(aggregateId);
    }

    @Override
    public void release(String aggregateId) {
        letters.release(aggregateId);
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public boolean remove(DeadLetter letter) {
        return letters.remove(letter);
    }

    @Override
    public void failedAgain(DeadLetter letter) {
        letters.failedAgain(letter, dueIn(letter));
    }

    /** The delay doubles with each round of attempts. */
    private @Nullable Duration dueIn(DeadLetter letter) {
        int rounds = letter.attempts() / Math.max(1, desk.setup.retry().retries() + 1);
        return letter.retryable() ? Plan.TURNS.delayBefore(Math.max(1, rounds)) : null;
    }

    @Override
    public Iterator<String> aggregates() {
        return new Iterator<>() {
            private List<String> page = letters.aggregates(null, PAGE);
            private int next;

            @Override
            public boolean hasNext() {
                if (next == PAGE) {
                    page = letters.aggregates(page.get(PAGE - 1), PAGE);
                    next = 0;
                }
                return next < page.size();
            }

            @Override
            public String next() {
                return page.get(next++);
            }
        };
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        return desk.parks() ? letters.stalled(limit) : List.of();
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public void close() {
        letters.close();
    }
}
