package io.domainbus.jdbc.relay;

import static java.util.Objects.requireNonNull;

import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.log.SubscriptionTable.Save;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.spi.Progress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that writes what an instance has to say of its subscriptions: its lease, their declarations and their progress. */
final class Keeper {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final long SAVE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(50);

    /** After so many failed steps, nobody is kept waiting for the database. */
    private static final int PATIENCE = 3;

    final Loop loop = new Loop("outbox-keeper", "keep the subscriptions' lease and progress", this::step);

    /** Completes when the relay has stopped, and its thread has let go of everything or given up. */
    final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private final Shared shared;
    private final Lease lease;
    private final Feeder feeder;
    private final List<Seat> seats;
    private final Claiming claiming;
    private volatile boolean stopping;
    private boolean unannounced;
    private long saves;
    private long nextSave = System.nanoTime();

    Keeper(Shared shared, Lease lease, Feeder feeder, List<Seat> seats) {
        this.shared = shared;
        this.lease = lease;
        this.feeder = feeder;
        this.seats = seats;
        claiming = new Claiming(shared, lease);
    }

    /** Ends once the seats have left. */
    void stop() {
        stopping = true;
        loop.wake();
    }

    private long step() {
        if (stopped.isDone()) {
            return Loop.DONE;
        }
        if (loop.failures() >= PATIENCE) {
            giveUpWaiting();
        }
        boolean lapsed = !lease.holds();
        boolean beat = lease.renewIfDue(this::dropLost);
        if (beat && lapsed) {
            feeder.look();
        }
        Roster roster = current();
        if (declare(roster)) {
            roster = current();
        }
        if (beat) {
            Yielding.balance(seats, roster);
        }
        save(seats, false);
        boolean feederHasLooked = feeder.history() != null; // a seat counts as recorded only if its turn could claim it
        List<Seat> tended = List.copyOf(seats);
        Set<String> seen = new HashSet<>();
        for (Seat seat : tended) {
            if (seen.add(seat.declaration.key())) { // a name that is subscribed again waits until it has been let go
                tend(seat, roster);
            }
        }
        if (stopping && seats.isEmpty()) {
            shared.instances().remove(lease.instance);
            stopped.complete(null);
        } else if (feederHasLooked && lease.holds() && !lease.isStale()) {
            tended.stream()
                    .filter(seat -> !seat.isShared() || current().hasDeclaration(seat.declaration.key()))
                    .forEach(seat -> seat.recorded.complete(null));
        }
        return lease.isStale() ? 0 : SAVE_INTERVAL;
    }

    private void giveUpWaiting() {
        for (Seat seat : seats) {
            Holding held = seat.holding;
            seat.recorded.complete(null);
            if (seat.isLeaving() && (held == null || held.isQuiet()) && seat.left.complete(null)) {
                log.warn("{} could not save its progress, so its last events may be repeated", seat);
            }
        }
        if (stopping && seats.stream().allMatch(seat -> seat.left.isDone())) {
            stopped.complete(null);
        }
    }

    private Roster current() {
        if (lease.isStale()) {
            dropLost(lease.read());
        }
        return requireNonNull(lease.roster());
    }

    private void dropLost(Roster roster) {
        for (Seat seat : seats) {
            Holding held = seat.holding;
            SubscriptionRow row = roster.rows().get(seat.declaration.key());
            if (held != null
                    && seat.isShared()
                    && (row == null || row.tenure() != held.tenure || row.saves() < held.confirmed)) {
                log.warn("{} is no longer held by this instance; what has not been saved will be repeated", seat);
                seat.drop(held);
            }
        }
        feeder.loop.wake();
    }

    /** Returns whether it has changed any declaration. */
    private boolean declare(Roster roster) {
        for (Seat seat : seats) {
            if (seat.isShared() && !seat.isLeaving() && !roster.hasDeclaration(seat.declaration.key())) {
                unannounced = true;
                shared.instances().declare(seat.declaration);
            }
        }
        return announce();
    }

    private boolean announce() {
        if (!unannounced) {
            return false;
        }
        shared.instances().announce();
        unannounced = false;
        lease.distrust();
        return true;
    }

    private void tend(Seat seat, Roster roster) {
        Holding held = seat.holding;
        History history = feeder.history();
        if (held != null && !held.isUsable()) {
            restart(seat, held);
        } else if (held != null && Yielding.isDue(seat, held, roster, shared.log())) {
            release(seat, held);
        } else if (held == null && !seat.isLeaving() && history != null && lease.holds()) {
            claiming.step(seat, roster, history);
            if (seat.holding != null) {
                feeder.look();
            }
        }
        if (seat.isLeaving() && seat.holding == null) {
            dismiss(seat, roster);
        }
    }

    /** One that keeps no progress goes on from its memory, or from where the database may have gone back to. */
    private void restart(Seat seat, Holding held) {
        if (!seat.isShared()) {
            long settled = held.track.progress().settled();
            long end = shared.log().head().position();
            seat.start = held.history.broken
                    ? Math.min(settled, shared.log().before(held.history.anchor).orElse(end))
                    : settled;
        }
        seat.drop(held);
        lease.distrust();
    }

    private void release(Seat seat, Holding held) {
        if (seat.isShared()) {
            save(List.of(seat), true);
            lease.distrust();
            shared.subscriptions().release(held.tenure, seat.isLeaving() ? null : seat.heir);
        }
        seat.drop(held);
    }

    private void dismiss(Seat seat, Roster roster) {
        if (seat.isShared()) {
            claiming.letGo(seat, roster);
            unannounced = true;
            shared.instances().withdraw(seat.declaration);
            announce();
        }
        seats.remove(seat);
        seat.recorded.complete(null);
        seat.left.complete(null);
    }

    /** Saves in one statement whatever has changed. */
    private void save(List<Seat> which, boolean atOnce) {
        History history = feeder.history();
        if (history == null || !(atOnce || System.nanoTime() - nextSave >= 0)) {
            return;
        }
        Map<Holding, Save> due = new LinkedHashMap<>();
        for (Seat seat : which) {
            Holding held = seat.holding;
            if (held != null && seat.isShared() && held.history == history && !held.spoilt) {
                Progress progress = held.track.progress();
                if (!progress.equals(held.saved)) {
                    due.put(held, new Save(held.tenure, held.confirmed, progress));
                }
                if (held.missed.get() > 0) {
                    shared.subscriptions().addMissed(seat.recipient.name(), held.missed.getAndSet(0));
                }
            }
        }
        nextSave = System.nanoTime() + SAVE_INTERVAL;
        // The anchor is read after the progress, so that it covers all of that.
        if (shared.subscriptions().save(List.copyOf(due.values()), ++saves, history.anchor)) {
            due.forEach((held, save) -> {
                held.saved = save.progress();
                held.confirmed = saves;
            });
        } else {
            lease.distrust();
            feeder.look();
        }
    }
}
