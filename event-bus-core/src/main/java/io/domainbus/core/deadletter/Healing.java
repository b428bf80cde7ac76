package io.domainbus.core.deadletter;

import static java.util.Objects.requireNonNull;

import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.core.deadletter.Errand.Redrive;
import io.domainbus.core.support.Stages;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each aggregate is redriven automatically. One comes due 30 s after it failed, and then at intervals that
 * double up to an hour.
 *
 * <p>A redrive also costs a token, so that a service that is still down meets only probes: one token comes a second after
 * the last redrive has ended, and more if the subscription has handled other events meanwhile. A redrive that gets a letter through earns several, and brings the waiting aggregates
 * forward, so that they follow ever faster. An aggregate that fails after being brought forward waits out its next turn.
 */
final class Healing {
    private static final RetryPolicy TURNS =
            RetryPolicy.exponential(Duration.ofSeconds(30), Integer.MAX_VALUE).maxDelay(Duration.ofHours(1));

    private static final long PROBE_PAUSE = Duration.ofSeconds(1).toNanos();

    /** So that a redrive that hangs does not stop the others. */
    private static final long PROBE_PAUSE_BESIDE_OTHERS = Duration.ofSeconds(30).toNanos();

    private static final int MOST_PROBES = 64;
    private static final int TOKENS_EARNED = 4;
    private static final int MOST_AT_ONCE = 256;

    /** An aggregate's turn, in nanoseconds since the start and for operators. */
    record Ticket(Backlog backlog, int heals, long nanos, long number, Instant time) {}

    private static final Comparator<Ticket> BY_TIME =
            Comparator.comparingLong(Ticket::nanos).thenComparingLong(Ticket::number);

    private final Desk desk;
    private final Ownership ownership;
    private final Requests requests;
    private final long origin;

    // A ticket is in one of these, or in none while its redrive runs.
    private final NavigableSet<Ticket> mayBeHurried = new TreeSet<>(BY_TIME);
    private final NavigableSet<Ticket> mustWait = new TreeSet<>(BY_TIME);

    /** Those that have failed least come first, since they are the likeliest to succeed. */
    private final NavigableSet<Ticket> due =
            new TreeSet<>(Comparator.comparingInt(Ticket::heals).thenComparing(BY_TIME));

    private long tickets;
    private int tokens;
    private int running;
    private long handledBefore;
    private long lastStartOrEnd = -PROBE_PAUSE;
    private @Nullable Registration timer;
    private long timerNanos = Long.MAX_VALUE;
    private volatile boolean stopped;

    Healing(Desk desk, Ownership ownership, Requests requests) {
        this.desk = desk;
        this.ownership = ownership;
        this.requests = requests;
        origin = desk.setup.scheduler().nanoTime();
    }

    /** Gives the aggregate a turn if it needs one, or takes away one that it does not. */
    void review(Backlog backlog) {
        boolean needsTurn = backlog.healable && (backlog.errand == null || backlog.errand.redrive == null);
        Ticket ticket = backlog.ticket;
        if (needsTurn && ticket == null) {
            plan(backlog);
            setTimer();
        } else if (!needsTurn && ticket != null) {
            backlog.ticket = null;
            List.of(mayBeHurried, mustWait, due).forEach(tickets -> tickets.remove(ticket));
            setTimer();
        }
    }

    void stop() {
        stopped = true;
    }

    private void plan(Backlog backlog) {
        if (mayBeHurried.isEmpty() && mustWait.isEmpty() && due.isEmpty()) {
            handledBefore = desk.handled(); // the trouble starts here
        }
        Duration delay = TURNS.delayBefore(backlog.heals + 1);
        backlog.ticket = new Ticket(
                backlog,
                backlog.heals,
                now() + delay.toNanos(),
                tickets++,
                desk.now().plus(delay));
        (backlog.hurried ? mustWait : mayBeHurried).add(backlog.ticket);
    }

    private void startWhatIsDue() {
        long now = now();
        for (NavigableSet<Ticket> waiting : List.of(mayBeHurried, mustWait)) {
            while (!waiting.isEmpty() && waiting.first().nanos <= now) {
                due.add(requireNonNull(waiting.pollFirst()));
            }
        }
        if (now >= nextProbe()) {
            // What an earlier recovery has left says nothing of the service now.
            long handled = desk.handled();
            tokens = (int) Math.max(1, Math.min(handled - handledBefore, MOST_PROBES));
            handledBefore = handled;
        }
        while (tokens > 0 && running < MOST_AT_ONCE && !due.isEmpty() && !stopped) {
            start(requireNonNull(due.pollFirst()), now);
        }
        setTimer();
    }

    private void start(Ticket ticket, long now) {
        Backlog backlog = ticket.backlog;
        boolean foreign = ownership.isForeign(backlog.aggregateId);
        if (foreign && !backlog.diedHere) {
            plan(backlog); // it may be this instance's by then
            return;
        }
        backlog.hurried = ticket.nanos > now;
        backlog.heals += backlog.hurried ? 0 : 1;
        tokens--;
        running++;
        lastStartOrEnd = now;
        CompletableFuture<Void> done;
        CompletableFuture<Void> progressed;
        if (foreign) {
            done = requests.redrive(backlog.aggregateId);
            progressed = done;
        } else {
            Redrive redrive = backlog.errand().redrive(true);
            done = redrive.done;
            progressed = redrive.progressed;
            desk.call(backlog.aggregateId);
        }
        Stages.whenDone(progressed, error -> desk.run(error == null ? this::recovered : () -> {}));
        Stages.whenDone(done, error -> desk.run(() -> ended(ticket)));
    }

    private void recovered() {
        tokens = Math.min(tokens + TOKENS_EARNED, MOST_AT_ONCE - running + 1);
        due.addAll(mayBeHurried);
        mayBeHurried.clear();
        startWhatIsDue();
    }

    private void ended(Ticket ticket) {
        running--;
        lastStartOrEnd = now();
        if (ticket.equals(ticket.backlog.ticket)) { // no letter was started here, so nothing has taken it away
            ticket.backlog.ticket = null;
            desk.call(ticket.backlog.aggregateId);
        }
        startWhatIsDue();
    }

    private long nextProbe() {
        return lastStartOrEnd + (running == 0 ? PROBE_PAUSE : PROBE_PAUSE_BESIDE_OTHERS);
    }

    private void setTimer() {
        long next = Math.min(firstOf(mayBeHurried), firstOf(mustWait));
        if (!due.isEmpty() && running < MOST_AT_ONCE) {
            next = Math.min(next, nextProbe());
        }
        next = stopped ? Long.MAX_VALUE : next;
        if (next >= timerNanos && next < Long.MAX_VALUE) {
            return; // it will run early, and be set again
        }
        if (timer != null) {
            timer.close();
        }
        timerNanos = next;
        timer = next == Long.MAX_VALUE
                ? null
                : desk.later(Duration.ofNanos(Math.max(0, next - now())), () -> {
                    timerNanos = Long.MAX_VALUE;
                    startWhatIsDue();
                });
    }

    private static long firstOf(NavigableSet<Ticket> tickets) {
        return tickets.isEmpty() ? Long.MAX_VALUE : tickets.first().nanos;
    }

    private long now() {
        return desk.setup.scheduler().nanoTime() - origin;
    }
}
