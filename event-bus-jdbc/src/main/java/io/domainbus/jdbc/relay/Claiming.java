package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.log.SubscriptionTable;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets a subscription for this instance: makes or takes over its row, waits until that is free, and opens a track. */
final class Claiming {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);

    private final Shared shared;
    private final SubscriptionTable table;
    private final Lease lease;

    Claiming(Shared shared, Lease lease) {
        this.shared = shared;
        this.lease = lease;
        table = shared.subscriptions();
    }

    /** Makes one step for a seat that is not held. Where that changes a row, the roster is distrusted. */
    void step(Seat seat, Roster roster, History history) {
        String name = seat.recipient.name();
        SubscriptionRow row = roster.rows().get(seat.declaration.key());
        if (!seat.isShared()) {
            open(
                    seat,
                    history,
                    0,
                    Progress.upTo(Math.min(seat.start, roster.head().position())));
        } else if (seat.replaying != null) {
            prepareReplay(seat, seat.replaying, roster);
        } else if (roster.isSuperseded(name)) {
            letGo(seat, roster);
        } else if (row == null) {
            found(seat, roster);
        } else {
            seat.start = 0; // if the row vanishes, the database has gone back, and all that it holds may be new
            if (roster.isFree(row)) {
                acquire(seat, row, history);
            }
        }
    }

    /** Releases the row of a seat that has no track, if it is still this instance's, as after a restart of the database. */
    void letGo(Seat seat, Roster roster) {
        SubscriptionRow row = roster.rows().get(seat.declaration.key());
        if (row != null && lease.instance.equals(row.holder())) {
            lease.distrust();
            table.release(row.tenure(), null);
        }
    }

    private void found(Seat seat, Roster roster) {
        String name = seat.recipient.name();
        SubscriptionRow earlier = roster.predecessorOf(
                        name, seat.recipient.options().formerNames())
                .orElse(null);
        if (earlier == null) {
            lease.distrust();
            table.create(name, seat.start);
        } else if (!roster.isHeldElsewhere(earlier)) { // its heir is superseded, and would never take it
            lease.distrust();
            table.rename(earlier, name, lease.instance);
            log.info("{} takes over from '{}'", seat, Text.line(earlier.name()));
        }
    }

    private void acquire(Seat seat, SubscriptionRow seen, History history) {
        lease.distrust();
        boolean renamed =
                seen.formerName() != null && seat.declaration.formerly().contains(seen.formerName());
        SubscriptionRow row = table.acquire(seen, lease.instance, renamed).orElse(null);
        if (row == null) {
            return;
        }
        if (row.replayAfter().isPresent()) {
            seat.replaying = row;
            seat.unmarked = row.replayAfter().getAsLong();
            return;
        }
        Log.Head head = shared.log().head();
        Progress progress = row.progress();
        if (progress.read() > head.position()) {
            log.error(
                    "{} is at position {}, but the log ends at {}: it starts over",
                    seat,
                    progress.read(),
                    head.position());
            progress = Progress.upTo(head.trimmed());
        }
        open(seat, history, row.tenure(), progress).saved = row.progress();
        log.info("{} runs on this instance, {}", seat, lease.instance);
    }

    /** The marks go a range at a time, so that the lease is renewed in between. */
    private void prepareReplay(Seat seat, SubscriptionRow row, Roster roster) {
        lease.distrust();
        SubscriptionRow now = roster.rows().get(row.key());
        if (now == null || now.tenure() != row.tenure()) {
            seat.replaying = null;
        } else if (seat.unmarked < roster.head().position()) {
            List<String> names = new ArrayList<>(seat.declaration.formerly());
            names.add(row.name());
            seat.unmarked = table.forgetMarks(names, seat.unmarked);
        } else {
            table.beginReplay(row);
            seat.replaying = null;
            log.info("{} goes back to position {}, as asked", seat, row.ahead().read());
        }
    }

    private Holding open(Seat seat, History history, long tenure, Progress progress) {
        seat.heir = null;
        seat.fence = seat.isShared() ? table.fence(seat.declaration.key(), tenure, () -> history.anchor) : null;
        Track track = seat.recipient.open(progress, shared.settings().maxInFlight(), seat);
        Holding held = new Holding(track, history, tenure, progress);
        seat.holding = held;
        seat.wake();
        return held;
    }
}
