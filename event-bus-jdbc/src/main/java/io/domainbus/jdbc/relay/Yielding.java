package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Instances.Declaration;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Decides when this instance should give up a subscription that it holds. Its track is paused from then on. */
final class Yielding {
    /** How long it goes on with its own events while others wait for another version, so that each turn is worth its cost. */
    private static final long TURN = TimeUnit.SECONDS.toNanos(1);

    /** Evening out the load is not worth a longer pause, nor a second try soon after. */
    private static final long BALANCING_PAUSE = TimeUnit.SECONDS.toNanos(2);

    private static final long BALANCING_INTERVAL = TimeUnit.MINUTES.toNanos(1);

    private Yielding() {}

    /** Returns whether the subscription is to be given up now. */
    static boolean isDue(Seat seat, Holding held, Roster roster, Log log) {
        long now = System.nanoTime();
        Track.Status status = held.track.status();
        if (status.left() > 0 && held.leavingSince == null) {
            held.leavingSince = now;
        }
        if (held.leavingSince != null
                && !held.passingOn
                && (status.inFlight() == 0 || now - held.leavingSince >= TURN)) {
            held.passingOn = findHeir(seat, held, roster, log);
        }
        if (held.balancingUntil != null && now - held.balancingUntil >= 0) {
            held.balancingUntil = null;
            seat.nextBalancing = now + BALANCING_INTERVAL;
        }
        SubscriptionRow row = roster.rows().get(seat.declaration.key());
        boolean yielding = seat.isLeaving()
                || held.balancingUntil != null
                || held.passingOn
                || (seat.isShared()
                        && row != null
                        && (row.replayAfter().isPresent() || roster.isSuperseded(row.name())));
        held.yielding = yielding;
        if (yielding) {
            held.track.pause();
        } else if (seat.holds()) {
            held.track.resume();
        }
        return yielding && held.isQuiet();
    }

    /**
     * Leaves it to an instance that takes the oldest event which an aggregate waits at, so that each hand-over gets further.
     * Returns false while there is no such event, or all who take it are out of touch.
     */
    private static boolean findHeir(Seat seat, Holding held, Roster roster, Log log) {
        List<Long> unfinished = held.track.progress().marks().stream()
                .filter(mark -> !mark.finished())
                .map(Progress.Mark::position)
                .toList();
        String key = seat.declaration.key();
        boolean isUnwanted = false;
        for (String name : log.namesAt(unfinished)) {
            if (!seat.declaration.takes().contains(name)) {
                Predicate<Declaration> takes = other -> other.takes().contains(name);
                Optional<Declaration> taker = roster.others(key).filter(takes).findFirst();
                if (taker.isPresent()) {
                    seat.heir = taker.get().instance();
                    return true;
                }
                isUnwanted |= roster.awaited(key).noneMatch(takes);
            }
        }
        return isUnwanted; // its taker has gone, so a new track must judge it again
    }

    /** Picks subscriptions for instances that hold fewer. One goes only to a version that takes all that this one does. */
    static void balance(List<Seat> seats, Roster roster) {
        Map<String, Integer> loads = roster.loads();
        long now = System.nanoTime();
        for (Seat seat : seats) {
            Holding held = seat.holding;
            if (held == null || !seat.isShared() || now - seat.nextBalancing < 0) {
                continue;
            }
            String heir = held.yielding
                    ? seat.heir
                    : roster.others(seat.declaration.key())
                            .filter(other -> other.takes().containsAll(seat.declaration.takes()))
                            .map(Declaration::instance)
                            .min(Comparator.comparing(instance -> loads.getOrDefault(instance, 0)))
                            .filter(instance ->
                                    loads.getOrDefault(instance, 0) + 1 < loads.getOrDefault(roster.me(), 0))
                            .orElse(null);
            if (heir != null) {
                loads.merge(heir, 1, Integer::sum);
                loads.merge(roster.me(), -1, Integer::sum);
            }
            if (heir != null && !held.yielding) {
                seat.heir = heir;
                held.balancingUntil = now + BALANCING_PAUSE;
            }
        }
    }
}
