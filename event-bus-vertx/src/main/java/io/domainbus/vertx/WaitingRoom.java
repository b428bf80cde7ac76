package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.BufferFullException;
import io.domainbus.BusClosedException;
import io.domainbus.EventBusException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for room. Guarded by the admission lock.
 *
 * <p>Each has a turn, and stands in the queue of each of its aggregates. One that heads all of those also stands in the
 * line of the one buffer that blocks it, so that it holds up no publisher to other subscriptions. Whoever makes room
 * appends the waiter's events for it; a waiter never has to win the room itself.
 *
 * <p>A call with several targets could lose the room of one while it waits for another, for ever. So a buffer keeps
 * room for the oldest waiter that has left its line for another's.
 */
final class WaitingRoom {
    /** How many events may wait as stages for one buffer. Threads that wait limit themselves. */
    private static final int MAX_WAITING_EVENTS = 100_000;

    private final Effects effects;
    private final Supplier<Routes> routes;
    private final Set<Publication> all = new LinkedHashSet<>();
    private final Map<String, Deque<Publication>> byAggregate = new HashMap<>();
    /** Waiters whose situation has changed; empty between calls. */
    private final NavigableSet<Publication> candidates = new TreeSet<>();

    private long turns;

    WaitingRoom(Effects effects, Supplier<Routes> routes) {
        this.effects = effects;
        this.routes = routes;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** Accepts a new call if it has room and overtakes nobody. */
    boolean acceptInTurn(Publication call) {
        boolean free = causeOfWait(call) == null;
        if (free) {
            accept(call);
        }
        return free;
    }

    /** Accepts a new call beyond the capacity, and before it each waiter that it must not overtake. */
    boolean acceptIntoReserve(Publication call) {
        Deque<Publication> chain = new ArrayDeque<>(List.of(call));
        while (!chain.isEmpty()) {
            Publication next = chain.element();
            next.plan(routes.get());
            Publication ahead = aheadOf(next);
            if (ahead != null) {
                chain.push(ahead);
            } else if (next.allShares(share -> share.buffer.hasReserve(share.size))) {
                accept(chain.pop());
            } else {
                break;
            }
        }
        serveCandidates();
        return chain.isEmpty();
    }

    /** Lets a new call wait, if it can and the limit allows. */
    void add(Publication call, Patience patience) {
        Buffer cause = causeOfWait(call);
        if (cause == null) {
            accept(call); // room has come since it was last tried
        } else if (patience == Patience.NONE) {
            turnAway(call, () -> cause.full("has used up its reserve, and an event loop cannot wait"));
        } else if (patience == Patience.STAGE
                && cause.waitingEvents > 0
                && cause.waitingEvents + call.events.length > MAX_WAITING_EVENTS) {
            turnAway(
                    call,
                    () -> cause.full("has too many events waiting for room (the limit is " + MAX_WAITING_EVENTS + ")"));
        } else {
            call.turn = turns++;
            call.isWaiting = true;
            call.chargedTo = cause;
            cause.waitingEvents += call.events.length;
            all.add(call);
            call.aggregates()
                    .forEach(id -> byAggregate
                            .computeIfAbsent(id, key -> new ArrayDeque<>(2))
                            .add(call));
            candidates.add(call);
            serveCandidates();
        }
    }

    /** Returns the buffer that a call waits for, itself or through the call ahead of it. */
    @Nullable
    Buffer causeOfWait(Publication call) {
        Publication first = call;
        for (Publication ahead = aheadOf(call); ahead != null; ahead = aheadOf(ahead)) {
            first = ahead;
        }
        return first.isWaiting ? first.blocker : blockerOf(first);
    }

    void serve(Buffer buffer) {
        nominateFirstIn(buffer);
        serveCandidates();
    }

    /** Refuses a waiter, and each that stands behind it for one of its aggregates. */
    void refuse(Publication call, Supplier<RuntimeException> reason) {
        refuseWithFollowers(call, reason);
        serveCandidates();
    }

    void refuseAll(Predicate<Publication> which, Supplier<RuntimeException> reason) {
        all.stream().filter(which).toList().forEach(call -> refuseWithFollowers(call, reason));
        serveCandidates();
    }

    /** Refuses a call that is not waiting. */
    void turnAway(Publication call, Supplier<RuntimeException> reason) {
        call.refuse(reason);
        effects.add(call::announce);
    }

    private void refuseWithFollowers(Publication call, Supplier<RuntimeException> reason) {
        NavigableSet<Publication> refused = new TreeSet<>(List.of(call));
        for (Publication next = refused.pollFirst(); next != null; next = refused.pollFirst()) {
            if (!next.isWaiting) {
                continue;
            }
            for (String id : next.aggregates()) {
                Deque<Publication> queue = byAggregate.get(id);
                while (queue != null && !queue.isEmpty() && queue.getLast().turn > next.turn) {
                    refused.add(queue.removeLast());
                }
            }
            leave(next);
            turnAway(next, next == call ? reason : () -> refusedBehind(call));
        }
    }

    /** The first refusal has been announced by now; its explanation is costly, so it is made once. */
    private static RuntimeException refusedBehind(Publication first) {
        RuntimeException cause = requireNonNull(first.refusal());
        String message = "An earlier call for the same aggregate was refused: " + cause.getMessage();
        if (cause instanceof BufferFullException full) {
            return new BufferFullException(full.subscription(), message);
        }
        return cause instanceof BusClosedException
                ? new BusClosedException(message)
                : new EventBusException(message, cause);
    }

    private void serveCandidates() {
        for (Publication call = candidates.pollFirst(); call != null; call = candidates.pollFirst()) {
            if (!call.isWaiting || aheadOf(call) != null) {
                continue;
            }
            call.plan(routes.get());
            Buffer previous = call.blocker;
            Buffer blocker = blockerOf(call);
            if (blocker == null) {
                accept(call);
            } else if (blocker != previous) {
                leaveLine(call);
                if (previous != null) {
                    previous.keepRoomFor(call);
                }
                call.blocker = blocker;
                blocker.line.add(call);
                blocker.updateWanted();
                nominateFirstIn(blocker); // its consumer may have made room before it saw that room is wanted
            }
        }
    }

    /** Returns a buffer that cannot take the call now; the one that it already waits for, if that still cannot. */
    @Nullable
    Buffer blockerOf(Publication call) {
        Buffer found = null;
        for (Share share : call.shares()) {
            if ((found == null || share.buffer == call.blocker) && !share.buffer.admits(call, share.size)) {
                found = share.buffer;
            }
        }
        return found;
    }

    /** Returns the first waiter of one of the call's aggregates, unless that is the call itself. */
    private @Nullable Publication aheadOf(Publication call) {
        if (!call.isWaiting && call.shares().isEmpty()) {
            return null; // it is in no subscription's order
        }
        for (String id : call.aggregates()) {
            Deque<Publication> queue = byAggregate.get(id);
            if (queue != null && queue.peek() != call) {
                return queue.peek();
            }
        }
        return null;
    }

    private void accept(Publication call) {
        if (call.isWaiting) {
            leave(call);
        }
        call.accept();
        effects.add(call::announce);
    }

    private void leave(Publication call) {
        call.isWaiting = false;
        all.remove(call);
        requireNonNull(call.chargedTo).waitingEvents -= call.events.length;
        leaveLine(call);
        for (Share share : call.shares()) {
            if (share.buffer.stopKeepingRoomFor(call)) {
                nominateFirstIn(share.buffer);
            }
        }
        for (String id : call.aggregates()) {
            byAggregate.computeIfPresent(id, (key, queue) -> {
                // It is the first if accepted, and the last or already gone if refused.
                if (queue.peekFirst() == call) {
                    queue.removeFirst();
                } else if (queue.peekLast() == call) {
                    queue.removeLast();
                }
                if (queue.isEmpty()) {
                    return null;
                }
                candidates.add(queue.element());
                return queue;
            });
        }
    }

    private void leaveLine(Publication call) {
        Buffer blocker = call.blocker;
        if (blocker != null) {
            call.blocker = null;
            blocker.line.remove(call);
            blocker.updateWanted();
            nominateFirstIn(blocker);
        }
    }

    private void nominateFirstIn(Buffer buffer) {
        if (!buffer.line.isEmpty()) {
            candidates.add(buffer.line.first());
        }
    }
}
