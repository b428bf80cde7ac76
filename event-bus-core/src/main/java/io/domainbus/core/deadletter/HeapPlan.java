package io.domainbus.core.deadletter;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The turns of an {@link OwnShelf}'s aggregates. One that fails after being brought forward waits out its next turn. */
final class HeapPlan implements Plan {
    /** An aggregate's turn, in the desk's nanoseconds and for operators. */
    record Ticket(Backlog backlog, int heals, long nanos, long number, Instant time) {}

    private static final Comparator<Ticket> BY_TIME =
            Comparator.comparingLong(Ticket::nanos).thenComparingLong(Ticket::number);

    private final Desk desk;

    // A ticket is in one of these.
    private final NavigableSet<Ticket> mayBeHurried = new TreeSet<>(BY_TIME);
    private final NavigableSet<Ticket> mustWait = new TreeSet<>(BY_TIME);

    /** Those that have failed least come first, since they are the likeliest to succeed. */
    private final NavigableSet<Ticket> due =
            new TreeSet<>(Comparator.comparingInt(Ticket::heals).thenComparing(BY_TIME));

    private long tickets;

    HeapPlan(Desk desk) {
        this.desk = desk;
    }

    @Override
    public boolean review(Backlog backlog) {
        boolean needsTurn = backlog.healable && (backlog.errand == null || backlog.errand.redrive == null);
        Ticket ticket = backlog.ticket;
        if (needsTurn && ticket == null) {
            Duration delay = TURNS.delayBefore(backlog.heals + 1);
            backlog.ticket = new Ticket(
                    backlog,
                    backlog.heals,
                    desk.nanos() + delay.toNanos(),
                    tickets++,
                    desk.now().plus(delay));
            (backlog.hurried ? mustWait : mayBeHurried).add(backlog.ticket);
        } else if (!needsTurn && ticket != null) {
            backlog.ticket = null;
            List.of(mayBeHurried, mustWait, due).forEach(each -> each.remove(ticket));
        }
        return needsTurn == (ticket == null);
    }

    @Override
    public @Nullable Backlog takeDue() {
        long now = desk.nanos();
        for (NavigableSet<Ticket> waiting : List.of(mayBeHurried, mustWait)) {
            while (!waiting.isEmpty() && waiting.first().nanos <= now) {
                due.add(requireNonNull(waiting.pollFirst()));
            }
        }
        Ticket ticket = due.pollFirst();
        if (ticket == null) {
            return null;
        }
        Backlog backlog = ticket.backlog;
        backlog.ticket = null;
        backlog.hurried = ticket.nanos > now;
        backlog.heals += backlog.hurried ? 0 : 1;
        return backlog;
    }

    @Override
    public long nextDue() {
        return !due.isEmpty() ? 0 : Math.min(firstOf(mayBeHurried), firstOf(mustWait));
    }

    @Override
    public void hurry() {
        due.addAll(mayBeHurried);
        mayBeHurried.clear();
    }

    @Override
    public int mostAtOnce() {
        return 256;
    }

    private static long firstOf(NavigableSet<Ticket> tickets) {
        return tickets.isEmpty() ? NEVER : tickets.first().nanos;
    }
}
