package io.domainbus.core.publish;

import io.domainbus.core.dispatch.Dispatcher;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * For each buffer, the line of those who wait for its room. A waiter stands in the line of the one buffer that blocks it, so
 * that it holds up no publisher to other subscriptions. One that is blocked by an aggregate's share stands in no line, and
 * so holds up no other aggregate. Guarded by the admission lock.
 *
 * <p>A call with several targets could lose the room of one while it waits for another, for ever. So a buffer keeps room
 * for the oldest waiter that has left its line for another's.
 */
final class Lines {
    private static final class Line {
        final NavigableSet<Waiter> waiters = new TreeSet<>();
        int eventsForRoom;
        int eventsForShares;

        @Nullable
        Waiter keepsRoomFor;
    }

    private final Map<Dispatcher, Line> byTarget = new HashMap<>();
    private final Consumer<Waiter> nominate;

    /** Each waiter that may now get its room is nominated. */
    Lines(Consumer<Waiter> nominate) {
        this.nominate = nominate;
    }

    /** Returns what keeps out a call with this turn. It prefers a share, and then the buffer that is waited for already. */
    @Nullable
    Obstacle obstacleTo(Publication call, long turn, @Nullable Obstacle previous) {
        Obstacle found = null;
        for (Part part : call.parts) {
            String aggregateId = part.aggregatePastShare();
            if (aggregateId != null) {
                return new Obstacle(part.target, aggregateId);
            }
            if ((found == null || (previous != null && previous.target() == part.target)) && !admits(part, turn)) {
                found = new Obstacle(part.target, null);
            }
        }
        return found;
    }

    /** Returns whether it is the part's turn, and there is room for it beside what is kept for an older call. */
    private boolean admits(Part part, long turn) {
        Line line = byTarget.get(part.target);
        long places = part.buffer.placesFor(part.size);
        if (line != null && line.keepsRoomFor != null && line.keepsRoomFor.turn < turn) {
            places += part.buffer.placesFor(line.keepsRoomFor.call.sizeFor(part.target));
        }
        return (line == null || line.waiters.isEmpty() || line.waiters.first().turn >= turn)
                && part.buffer.takes(places);
    }

    /** Returns how many events have come to wait for that buffer's room, or for any of its shares. */
    int eventsWaitingFor(Obstacle obstacle) {
        Line line = of(obstacle.target());
        return obstacle.isShare() ? line.eventsForShares : line.eventsForRoom;
    }

    void enter(Waiter waiter) {
        charge(of(waiter.charged.target()), waiter, 1);
    }

    void move(Waiter waiter, Obstacle obstacle) {
        Line left = leaveLine(waiter);
        waiter.obstacle = obstacle;
        if (obstacle.isShare()) {
            giveUpKeptRoom(waiter);
            return;
        }
        if (left != null && (left.keepsRoomFor == null || waiter.turn < left.keepsRoomFor.turn)) {
            left.keepsRoomFor = waiter;
        }
        of(obstacle.target()).waiters.add(waiter);
        obstacle.target().buffer().want(1);
        nominateFirstFor(obstacle.target()); // its consumer may have made room before it saw that room is wanted
    }

    void leave(Waiter waiter) {
        charge(byTarget.get(waiter.charged.target()), waiter, -1);
        leaveLine(waiter);
        giveUpKeptRoom(waiter);
    }

    void nominateFirstFor(Dispatcher target) {
        Line line = byTarget.get(target);
        if (line != null && !line.waiters.isEmpty()) {
            nominate.accept(line.waiters.first());
        }
    }

    /** Forgets a line that nobody stands in any more. */
    void forget(Dispatcher target) {
        byTarget.remove(target);
    }

    private static void charge(@Nullable Line line, Waiter waiter, int sign) {
        if (line != null && waiter.charged.isShare()) {
            line.eventsForShares += sign * waiter.call.events.length;
        } else if (line != null) {
            line.eventsForRoom += sign * waiter.call.events.length;
        }
    }

    /** Returns the line that it stood in, if any. */
    private @Nullable Line leaveLine(Waiter waiter) {
        Obstacle obstacle = waiter.obstacle;
        waiter.obstacle = null;
        if (obstacle == null || obstacle.isShare()) {
            return null;
        }
        Line line = of(obstacle.target());
        line.waiters.remove(waiter);
        obstacle.target().buffer().want(-1);
        nominateFirstFor(obstacle.target());
        return line;
    }

    private void giveUpKeptRoom(Waiter waiter) {
        for (Part part : waiter.call.parts) {
            Line line = byTarget.get(part.target);
            if (line != null && line.keepsRoomFor == waiter) {
                line.keepsRoomFor = null;
                nominateFirstFor(part.target);
            }
        }
    }

    private Line of(Dispatcher target) {
        return byTarget.computeIfAbsent(target, key -> new Line());
    }
}
