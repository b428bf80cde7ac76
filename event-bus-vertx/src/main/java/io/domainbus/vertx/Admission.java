package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusClosedException;
import io.domainbus.ContextPropagator.Captured;
import io.domainbus.DomainEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one place where events are accepted. A call is checked against all of its targets and appended to all of them in
 * one critical section, which alone gives acceptance order, cause before effect, and all-or-nothing batches.
 *
 * <p>The lock guards the writing side of every buffer, the waiting room and the pauses. What follows from a decision
 * (waking a worker, telling a caller) is collected under the lock and run after it.
 */
final class Admission {
    private enum State {
        OPEN,
        DRAINING,
        CLOSED
    }

    private final AdmissionLock lock = new AdmissionLock();
    private final Effects effects = new Effects();
    private final Pauses pauses = new Pauses(effects);
    private final WaitingRoom waiters = new WaitingRoom(effects, this::routes);
    private volatile Routes routes = new Routes();
    private volatile State state = State.OPEN;

    Routes routes() {
        return routes;
    }

    /** Accepts one event if nothing is in its way. This is the hot path. */
    boolean offer(Routes expected, Route route, DomainEvent event, @Nullable Captured context) {
        Buffer[] targets = route.queued;
        List<Buffer> droppedBy = null;
        lock.lock();
        try {
            if (routes != expected || state != State.OPEN || !waiters.isEmpty()) {
                return false;
            }
            for (Buffer buffer : targets) {
                if (!buffer.hasRoom(1) && buffer.isBounded()) {
                    return false;
                }
            }
            for (Buffer buffer : targets) {
                if (!buffer.append(context == null ? event : new Delivery(event, context, null))) {
                    droppedBy = droppedBy != null ? droppedBy : new ArrayList<>(1);
                    droppedBy.add(buffer);
                }
            }
        } finally {
            lock.unlock();
        }
        for (Buffer buffer : targets) {
            buffer.appended(targets.length);
        }
        if (droppedBy != null) {
            droppedBy.forEach(buffer -> buffer.subscriber.reportDropped(event));
        }
        return true;
    }

    /** Accepts a call if nothing is in its way. */
    boolean offer(Publication call) {
        lock.lock();
        try {
            call.plan(routes);
            if (state != State.OPEN || !waiters.isEmpty() || waiters.blockerOf(call) != null) {
                return false;
            }
            call.accept();
        } finally {
            lock.unlock();
        }
        call.announce();
        return true;
    }

    /** Accepts a call, refuses it, or leaves it in the waiting room. */
    void submit(Publication call, Patience patience) {
        call.aggregates(); // reads the events, so before the lock
        locked(() -> {
            Subscriber source = call.source();
            if (isClosedTo(source)) {
                waiters.turnAway(call, Admission::closed);
                return;
            }
            call.plan(routes);
            boolean hasReserve = source != null || patience == Patience.NONE;
            if (!waiters.acceptInTurn(call) && !(hasReserve && waiters.acceptIntoReserve(call))) {
                waiters.add(call, patience);
            }
            if (source != null && call.isWaiting) {
                exempt(source.buffer, call.decided);
            } else if (source != null) {
                call.shares().forEach(share -> pauses.pauseIfOverfull(source.buffer, share.buffer));
            }
        });
    }

    /** Refuses a call if it is still waiting. The reason is given the buffer that it waits for. */
    void refuse(Publication call, Function<Buffer, RuntimeException> reason) {
        locked(() -> {
            if (call.isWaiting) {
                Buffer blocker = requireNonNull(waiters.causeOfWait(call));
                waiters.refuse(call, () -> reason.apply(blocker));
            }
        });
    }

    /** Called by a consumer that has made room in a buffer that is wanted. */
    void roomFreed(Buffer buffer) {
        locked(() -> {
            pauses.resumeIfRoom(buffer);
            waiters.serve(buffer);
        });
    }

    /** Keeps others from pausing for a subscription until the stage ends, since one of its handlers waits on them. */
    void exemptFromPausing(Buffer buffer, CompletableFuture<Void> until) {
        locked(() -> exempt(buffer, until));
    }

    private void exempt(Buffer buffer, CompletableFuture<Void> until) {
        pauses.exempt(buffer);
        effects.add(() -> Stages.whenDone(until, error -> locked(() -> pauses.endExemption(buffer))));
    }

    /** Gives back the memory of a burst. */
    void shrink(Inbox inbox) {
        locked(inbox::shrink);
    }

    void attach(Subscriber subscriber) {
        locked(() -> routes = subscriber.isClosing() ? routes : routes.with(subscriber));
    }

    /** Takes a subscription off the routes. Calls that waited for it go ahead, unless they wait for it to settle them. */
    void detach(Subscriber subscriber) {
        locked(() -> {
            routes = routes.without(subscriber);
            waiters.refuseAll(
                    call -> call.settlement != null && call.sizeFor(subscriber.buffer) > 0,
                    subscriber::closedException);
            pauses.resumeAllFor(subscriber.buffer);
            waiters.serve(subscriber.buffer);
        });
    }

    void refuseOutsiders() {
        advanceTo(State.DRAINING);
    }

    void refuseAll() {
        advanceTo(State.CLOSED);
    }

    private void advanceTo(State next) {
        locked(() -> {
            state = state == State.CLOSED ? state : next;
            waiters.refuseAll(call -> isClosedTo(call.source()), Admission::closed);
        });
    }

    void checkOpenTo(@Nullable Subscriber source) {
        if (isClosedTo(source)) {
            throw closed();
        }
    }

    boolean hasWaiters() {
        lock.lock();
        try {
            return !waiters.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    private boolean isClosedTo(@Nullable Subscriber source) {
        return state != State.OPEN && (source == null || state == State.CLOSED);
    }

    private static BusClosedException closed() {
        return new BusClosedException("The bus is closed, and accepts no more events");
    }

    private void locked(Runnable change) {
        List<Runnable> due;
        lock.lock();
        try {
            change.run();
            due = effects.take();
        } finally {
            lock.unlock();
        }
        Effects.run(due);
    }
}
