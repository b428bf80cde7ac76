package io.domainbus.core.deadletter;

import io.domainbus.spi.SharedLetters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The turns of a {@link SharedShelf}'s aggregates. The queue keeps them, and says when any is due. */
final class SharedPlan implements Plan {
    /** Each holds one letter in memory. */
    private static final int MOST_AT_ONCE = 32;

    private static final long HURRY_INTERVAL = TURNS.delayBefore(1).toNanos();

    private final Desk desk;
    private final Backlogs backlogs;
    private final Supplier<SharedLetters> letters;
    private final Deque<String> page = new ArrayDeque<>(0);
    private final AtomicBoolean waking = new AtomicBoolean();
    private boolean anyDue;
    private long nextHurry;

    SharedPlan(Desk desk, Backlogs backlogs, Supplier<SharedLetters> letters) {
        this.desk = desk;
        this.backlogs = backlogs;
        this.letters = letters;
    }

    /** Hears that a letter is due, on any thread. */
    void wake(Runnable heal) {
        if (waking.compareAndSet(false, true)) {
            desk.run(() -> {
                waking.set(false);
                anyDue = true;
                page.clear(); // others may have seen to them by now
                heal.run();
            });
        }
    }

    @Override
    public boolean review(Backlog backlog) {
        backlog.healable = false;
        return false;
    }

    @Override
    public @Nullable Backlog takeDue() {
        page.removeIf(backlogs::hasErrand);
        if (page.isEmpty() && anyDue) {
            ask(() -> letters.get().due(4 * MOST_AT_ONCE).stream()
                    .filter(aggregateId -> !backlogs.hasErrand(aggregateId))
                    .forEach(page::add));
        }
        anyDue = !page.isEmpty();
        return anyDue ? backlogs.open(page.remove()) : null;
    }

    @Override
    public long nextDue() {
        return anyDue ? 0 : NEVER;
    }

    /** It changes every waiting letter, so not more often than they come due anyway. */
    @Override
    public void hurry() {
        if (desk.nanos() >= nextHurry) {
            nextHurry = desk.nanos() + HURRY_INTERVAL;
            ask(() -> letters.get().hurry());
            anyDue = true;
        }
    }

    @Override
    public int mostAtOnce() {
        return MOST_AT_ONCE;
    }

    private void ask(Runnable query) {
        try {
            query.run();
        } catch (Throwable askedAgainWhenDue) {
            desk.report(askedAgainWhenDue);
        }
    }
}
