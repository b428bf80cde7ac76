package io.domainbus.jdbc.relay;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventBusException;
import io.domainbus.Health;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.OutboxTable;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Track;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that fills the log and offers its pages to the subscriptions that are held, one page to each in turn.
 *
 * <p>After each read it looks at the head row. So a page is offered only if the database has not gone back since the one before,
 * and only with the declarations that were made before its events were committed.
 */
final class Feeder {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final long ROSTER_WAIT = TimeUnit.MILLISECONDS.toNanos(10);

    final Loop loop = new Loop("outbox-relay", "relay the outbox", this::step);

    private final Shared shared;
    private final Lease lease;
    private final List<Seat> seats;
    private final UnaryOperator<Envelope> wrap;
    private final Runnable wakeKeeper;
    private final Sequencer sequencer;
    private final Pages pages = new Pages();
    private volatile @Nullable History history;
    private volatile long end;
    private volatile boolean mustLook;
    private volatile boolean stopped;
    private long trimmed;
    private long declared;
    private long nextLook = System.nanoTime();
    private boolean hasFed;
    private boolean anyIsFull;

    Feeder(Shared shared, Lease lease, List<Seat> seats, UnaryOperator<Envelope> wrap, Runnable wakeKeeper) {
        this.shared = shared;
        this.lease = lease;
        this.seats = seats;
        this.wrap = wrap;
        this.wakeKeeper = wakeKeeper;
        sequencer = new Sequencer(shared.outbox(), shared.readFrom());
        end = shared.log().head().position();
    }

    /** Returns null until it has first looked. */
    @Nullable
    History history() {
        return history;
    }

    /** Returns where the log ended when it last heard. */
    long end() {
        return end;
    }

    /** Hears of a commit. */
    void wake() {
        if (sequencer.wake()) {
            loop.wake();
        }
    }

    /** Has it look at the head row now. */
    void look() {
        mustLook = true;
        loop.wake();
    }

    void stop() {
        stopped = true;
        loop.wake();
    }

    private long step() {
        if (stopped) {
            return Loop.DONE;
        }
        if (mustLook || System.nanoTime() - nextLook >= 0) {
            poll();
        }
        if (sequencer.nanosUntilDue() <= 0) {
            OutboxTable.Moved moved = sequencer.run();
            end = Math.max(end, moved.end());
            mustLook |= moved.rows() == 0; // another instance has moved them
        }
        boolean fed = feedEach();
        hasFed |= fed;
        long pause = Math.min(nextLook - System.nanoTime(), sequencer.nanosUntilDue());
        return fed || mustLook ? 0 : anyIsFull ? Math.min(pause, Track.PATIENCE.toNanos()) : pause;
    }

    /** A track that fails must not keep those behind it from their turns, nor slow them down while they have work. */
    private boolean feedEach() {
        boolean fed = false;
        RuntimeException first = null;
        anyIsFull = false;
        for (Seat seat : seats) {
            Holding held = seat.holding;
            try {
                fed |= held != null && held.isUsable() && feed(seat, held);
            } catch (RuntimeException | Error failure) {
                if (held == null || !held.spoilt) {
                    throw failure;
                }
                first = first != null ? first : new EventBusException(seat + " cannot take its next events", failure);
            }
        }
        if (first != null && !fed) {
            throw first;
        }
        return fed;
    }

    private void poll() {
        mustLook = false;
        nextLook = System.nanoTime(); // stays due if this fails
        if (readHead(true).waiting()) {
            sequencer.wake();
        }
        nextLook = System.nanoTime() + shared.settings().pollInterval().toNanos();
        if (!hasFed) {
            pages.clear();
        }
        hasFed = false;
    }

    private Log.Head readHead(boolean withOutbox) {
        History known = history;
        Log.Head head = known == null ? shared.log().head() : shared.log().head(known.anchor, withOutbox);
        boolean isNew = known == null || known.broken || !head.anchored() || head.position() < end;
        end = head.position();
        trimmed = head.trimmed();
        declared = head.declared();
        if (isNew && known != null && !known.broken) {
            log.warn(
                    "The database has restarted or gone back. Each subscription goes on from the progress that it holds now.");
            known.broken = true;
            pages.clear();
        }
        if (isNew) {
            history = new History(shared.log().anchorAt(head));
        }
        Roster roster = lease.roster();
        if (isNew
                || (roster != null
                        && (roster.head().declared() != declared
                                || roster.head().released() != head.released()))) {
            lease.distrust();
            wakeKeeper.run();
        }
        return head;
    }

    /** Returns whether there may be more to do for it at once. */
    private boolean feed(Seat seat, Holding held) {
        long after = held.track.wanted();
        anyIsFull |= after == Track.NOTHING;
        if (after == Track.NOTHING || after >= end) {
            return false;
        }
        Log.Page page = pages.covering(after);
        if (page == null) {
            page = read(after, held.history);
        }
        if (held.history.broken) {
            return false;
        }
        if (requireNonNull(lease.roster()).head().declared() != declared) {
            nextLook = System.nanoTime() + Math.min(ROSTER_WAIT, nextLook - System.nanoTime());
            return false;
        }
        offer(seat, held, after, page);
        return true;
    }

    private Log.Page read(long after, History known) {
        Log.Page read = shared.log().read(after, end);
        Log.Page page = new Log.Page(
                after, read.events().stream().map(wrap).toList(), read.upTo(), read.lastStamp(), read.lastLoggedAt());
        readHead(false);
        if (!known.broken) {
            if (!page.events().isEmpty() && page.upTo() > known.anchor.position()) {
                known.anchor =
                        new Log.Anchor(known.anchor.incarnation(), page.upTo(), page.lastStamp(), page.lastLoggedAt());
            }
            pages.add(page);
        }
        return page;
    }

    private void offer(Seat seat, Holding held, long after, Log.Page page) {
        List<Envelope> events =
                page.events().stream().filter(event -> event.position() > after).toList();
        boolean missed = after < trimmed && (events.isEmpty() || events.get(0).position() > after + 1);
        try {
            if (missed) {
                log.error(
                        "{} has missed up to {} events, at the positions after {} and up to {}: the log no longer has them",
                        seat,
                        trimmed - after,
                        after,
                        trimmed);
                held.missed.addAndGet(trimmed - after);
                seat.loss = new Health.Problem(
                        Health.Problem.Kind.MISSED_EVENTS,
                        Instant.now(),
                        "Up to " + (trimmed - after) + " events had left the log before it read them");
                held.track.offer(after, List.of(), trimmed);
            } else {
                held.track.offer(after, events, page.upTo());
            }
        } catch (RuntimeException | Error failure) {
            held.spoilt = true;
            throw failure;
        }
    }
}
