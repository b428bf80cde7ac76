package io.domainbus.core.publish;

import static java.util.Objects.requireNonNull;

import io.domainbus.BufferFullException;
import io.domainbus.BusClosedException;
import io.domainbus.EventBusException;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Dispatcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for room. Guarded by the admission lock.
 *
 * <p>Each has a turn, and stands in the queue of each of its aggregates. One that heads all of those also stands in one of
 * the {@link Lines}. Whoever makes room appends the waiter's events for it; a waiter never has to win the room itself.
 */
final class WaitingRoom {
    /** How many events may wait as stages for one buffer, and as many for its shares. Threads limit themselves. */
    private static final int MOST_WAITING_EVENTS = 100_000;

    private final Supplier<Routes> routes;
    private final Consumer<Publication> decided;
    private final Map<Publication, Waiter> all = new LinkedHashMap<>();
    private final Map<String, Deque<Waiter>> byAggregate = new HashMap<>();

    /** Waiters whose situation has changed; empty between calls. */
    private final NavigableSet<Waiter> candidates = new TreeSet<>();

    private final Lines lines = new Lines(candidates::add);

    private long turns;

    WaitingRoom(Supplier<Routes> routes, Consumer<Publication> decided) {
        this.routes = routes;
        this.decided = decided;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    boolean has(Publication call) {
        return all.containsKey(call);
    }

    /** Accepts a new call if it has room or may use the reserve. Otherwise lets it wait, if it can. */
    void enter(Publication call, Origin origin, Patience patience) {
        int reserve = patience == Patience.NONE ? Buffer.RESERVE : origin.reserve();
        if (reserve > 0 && obstacleTo(call) != null && acceptIntoReserve(call, reserve)) {
            return;
        }
        Obstacle obstacle = obstacleTo(call);
        if (obstacle == null) {
            accept(call);
        } else if (patience == Patience.NONE) {
            turnAway(call, () -> obstacle.refusal("has used up its reserve, and an event loop cannot wait"));
        } else if (reserve > 0 && obstacle.isBehindLetters()) { // waiting would stop the handler's other aggregates
            turnAway(call, () -> obstacle.refusal("has used up its reserve"));
        } else {
            add(call, obstacle, patience);
        }
    }

    /** Accepts a call beyond the capacity, and before it each waiter that it must not overtake. */
    private boolean acceptIntoReserve(Publication call, int reserve) {
        Deque<Publication> chain = new ArrayDeque<>(List.of(call));
        while (!chain.isEmpty()) {
            Publication next = chain.element();
            next.plan(routes.get());
            Waiter ahead = aheadOf(next);
            if (ahead != null) {
                chain.push(ahead.call);
            } else if (next.parts.stream().allMatch(part -> fitsReserve(part, reserve))) {
                accept(chain.pop());
            } else {
                break;
            }
        }
        serveCandidates();
        return chain.isEmpty();
    }

    private static boolean fitsReserve(Part part, int reserve) {
        return part.buffer.takesIntoReserve(part.size, reserve)
                && !(part.buffer.isCrowded() && part.aggregatePastShare() != null);
    }

    private void add(Publication call, Obstacle obstacle, Patience patience) {
        int waiting = lines.eventsWaitingFor(obstacle);
        if (patience == Patience.STAGE && waiting > 0 && waiting + call.events.length > MOST_WAITING_EVENTS) {
            String problem = "has too many events waiting for room (the limit is " + MOST_WAITING_EVENTS + ")";
            turnAway(call, () -> obstacle.refusal(problem));
            return;
        }
        Waiter waiter = new Waiter(call, turns++, obstacle);
        lines.enter(waiter);
        all.put(call, waiter);
        call.aggregates()
                .forEach(id -> byAggregate
                        .computeIfAbsent(id, key -> new ArrayDeque<>(2))
                        .add(waiter));
        candidates.add(waiter);
        serveCandidates();
    }

    /** Returns what a call waits for, itself or through the calls ahead of it; null if nothing. */
    @Nullable
    Obstacle obstacleTo(Publication call) {
        Waiter first = all.isEmpty() ? null : all.get(call);
        for (Waiter ahead = aheadOf(call); ahead != null; ahead = aheadOf(ahead.call)) {
            first = ahead;
        }
        return first != null ? first.obstacle : lines.obstacleTo(call, Long.MAX_VALUE, null);
    }

    /** Returns the first waiter of one of the call's aggregates, unless that is the call itself. */
    private @Nullable Waiter aheadOf(Publication call) {
        if (all.isEmpty() || (call.parts.isEmpty() && !has(call))) {
            return null; // a call that nobody receives is in no subscription's order
        }
        for (String id : call.aggregates()) {
            Deque<Waiter> queue = byAggregate.get(id);
            if (queue != null && queue.element().call != call) {
                return queue.element();
            }
        }
        return null;
    }

    void roomFreed(Dispatcher target) {
        lines.nominateFirstFor(target);
        serveCandidates();
    }

    void shareFreed(String aggregateId) {
        Deque<Waiter> queue = byAggregate.get(aggregateId);
        if (queue != null) {
            candidates.add(queue.element());
            serveCandidates();
        }
    }

    /** Lets those go ahead who waited for a subscription that has left the routes. */
    void forget(Dispatcher target) {
        candidates.addAll(all.values());
        serveCandidates();
        lines.forget(target);
    }

    private void serveCandidates() {
        for (Waiter waiter = candidates.pollFirst(); waiter != null; waiter = candidates.pollFirst()) {
            if (!has(waiter.call) || aheadOf(waiter.call) != null) {
                continue;
            }
            waiter.call.plan(routes.get());
            Obstacle obstacle = lines.obstacleTo(waiter.call, waiter.turn, waiter.obstacle);
            if (obstacle == null) {
                accept(waiter.call);
            } else if (!obstacle.equals(waiter.obstacle)) {
                lines.move(waiter, obstacle);
            }
        }
    }

    /** Refuses a waiter, and each that stands behind it for one of its aggregates. */
    void refuse(Publication call, Function<Obstacle, RuntimeException> reason) {
        if (has(call)) {
            Obstacle obstacle = requireNonNull(obstacleTo(call));
            refuseAll(List.of(requireNonNull(all.get(call))), () -> reason.apply(obstacle));
        }
    }

    void refuseAll(Predicate<Publication> which, Supplier<RuntimeException> reason) {
        refuseAll(all.values().stream().filter(each -> which.test(each.call)).toList(), reason);
    }

    private void refuseAll(List<Waiter> waiters, Supplier<RuntimeException> reason) {
        waiters.forEach(waiter -> refuseWithFollowers(waiter, reason));
        serveCandidates();
    }

    /** Refuses a call that is not waiting. */
    void turnAway(Publication call, Supplier<RuntimeException> reason) {
        call.reason = reason;
        decided.accept(call);
    }

    private void refuseWithFollowers(Waiter first, Supplier<RuntimeException> reason) {
        NavigableSet<Waiter> refused = new TreeSet<>();
        for (Waiter next = first; next != null && has(next.call); next = refused.pollFirst()) {
            for (String id : next.call.aggregates()) {
                Deque<Waiter> queue = byAggregate.get(id);
                while (queue != null && !queue.isEmpty() && queue.getLast().turn > next.turn) {
                    refused.add(queue.removeLast());
                }
            }
            leave(next);
            turnAway(next.call, next == first ? reason : () -> refusedBehind(first.call));
        }
    }

    /** The first refusal has been announced by now; its explanation is costly, so it is made once. */
    private static RuntimeException refusedBehind(Publication first) {
        RuntimeException cause = requireNonNull(first.refusal);
        String message = "An earlier call for the same aggregate was refused: " + cause.getMessage();
        if (cause instanceof BufferFullException full) {
            return new BufferFullException(full.subscription(), message);
        }
        return cause instanceof BusClosedException
                ? new BusClosedException(message)
                : new EventBusException(message, cause);
    }

    private void accept(Publication call) {
        Waiter waiter = all.get(call);
        if (waiter != null) {
            leave(waiter);
        }
        call.accept();
        decided.accept(call);
    }

    private void leave(Waiter waiter) {
        all.remove(waiter.call);
        lines.leave(waiter);
        for (String id : waiter.call.aggregates()) {
            byAggregate.computeIfPresent(id, (key, queue) -> {
                // It is the first if accepted, and the last or already gone if refused.
                if (queue.peekFirst() == waiter) {
                    queue.removeFirst();
                } else if (queue.peekLast() == waiter) {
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
}
