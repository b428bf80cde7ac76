package io.domainbus.core.publish;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Effects;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The one place where events are accepted. A call is checked against all of its targets and appended to all of them in
 * one critical section, which alone gives acceptance order, cause before effect, and all-or-nothing batches.
 *
 * <p>The lock guards the writing side of every buffer, the waiting room and the pauses. What follows from a decision
 * (waking a worker, telling a caller) is collected under the lock and run after it.
 */
public final class Admission implements Buffer.Listener {
    private enum State {
        OPEN,
        DRAINING,
        CLOSED
    }

    private final AdmissionLock lock = new AdmissionLock();
    private final Effects effects = new Effects();
    private final Pauses pauses = new Pauses(effects);
    private final Announcer announcer;
    private final WaitingRoom waiters;
    private volatile Routes routes = new Routes();
    private volatile State state = State.OPEN;

    Admission(Announcer announcer) {
        this.announcer = announcer;
        waiters = new WaitingRoom(this::routes, call -> effects.add(() -> announcer.decided(call)));
    }

    Routes routes() {
        return routes;
    }

    /** Accepts one event if nothing is in its way. This is the hot path. */
    boolean offer(Routes expected, Route route, DomainEvent event, EventContext context) {
        boolean listenedTo = announcer.isListenedTo(); // slower after the writes below
        Buffer[] buffers = route.buffers;
        List<Dispatcher> droppedBy = null;
        lock.lock();
        try {
            if (routes != expected || state != State.OPEN || !waiters.isEmpty()) {
                return false;
            }
            for (Buffer buffer : buffers) {
                if (!buffer.takes(1) || (buffer.anyPastShare() && buffer.pastShare(event.aggregateId()) != null)) {
                    return false;
                }
            }
            for (int i = 0; i < buffers.length; i++) {
                if (!buffers[i].append(event, context)) {
                    droppedBy = droppedBy != null ? droppedBy : new ArrayList<>(1);
                    droppedBy.add(route.queued[i]);
                }
            }
        } finally {
            lock.unlock();
        }
        if (listenedTo) {
            announcer.published(event);
        }
        announcer.accepted(route, event, droppedBy);
        return true;
    }

    /** Accepts a call if nothing is in its way. */
    boolean offer(Publication call) {
        call.plan(routes); // reads the events, so before the lock if it can
        lock.lock();
        try {
            call.plan(routes);
            if (state != State.OPEN || waiters.obstacleTo(call) != null) {
                return false;
            }
            call.accept();
        } finally {
            lock.unlock();
        }
        announcer.decided(call);
        return true;
    }

    /** Accepts a call, refuses it, or leaves it in the waiting room. */
    void submit(Publication call, Origin origin, Patience patience) {
        call.aggregates(); // reads the events, so before the lock
        locked(() -> {
            if (isClosedTo(origin)) {
                waiters.turnAway(call, Admission::closed);
                return;
            }
            call.plan(routes);
            waiters.enter(call, origin, patience);
            Dispatcher source = origin.handler();
            if (source != null && waiters.has(call)) {
                exempt(source, call.decided);
            } else if (source != null && call.reason == null) {
                call.parts.forEach(part -> pauses.pauseIfOverfull(source, part.target));
            }
        });
    }

    /** Appends stored events to a dropping or sliding buffer, whose policy holds for them too. */
    public void append(Dispatcher target, List<Delivery> stored) {
        Part part = new Part(target, stored.toArray(), stored.size());
        locked(() -> part.append(EventContext.NONE));
        announcer.appended(part);
    }

    /** Refuses a call if it is still waiting. The reason is given what it waits for. */
    void refuse(Publication call, Function<Obstacle, RuntimeException> reason) {
        locked(() -> waiters.refuse(call, reason));
    }

    @Override
    public void roomFreed(Dispatcher target) {
        locked(() -> {
            pauses.resumeIfRoom(target);
            waiters.roomFreed(target);
        });
    }

    @Override
    public void shareFreed(String aggregateId) {
        locked(() -> waiters.shareFreed(aggregateId));
    }

    @Override
    public void oversized(Buffer buffer) {
        locked(buffer::shrink);
    }

    /** Keeps others from pausing for a subscription until the stage ends, since one of its handlers waits on them. */
    void exemptFromPausing(Dispatcher handler, CompletableFuture<Void> until) {
        locked(() -> exempt(handler, until));
    }

    private void exempt(Dispatcher handler, CompletableFuture<Void> until) {
        pauses.exempt(handler);
        effects.add(() -> Stages.whenDone(until, error -> locked(() -> pauses.endExemption(handler))));
    }

    /** Puts a subscription on the routes, unless it has been detached already. */
    public void attach(Target target) {
        locked(() -> routes = target.isDetached() ? routes : routes.with(target));
    }

    /** Routes to a subscription's new target instead of its old one, so that each event reaches one of the two. */
    public void replace(Target old, Target next) {
        locked(() -> routes = routes.without(old).with(next));
    }

    /** Takes a subscription off the routes. Calls that waited for it go ahead, unless they wait for it to settle them. */
    public void detach(Target target) {
        Dispatcher dispatcher = target.dispatcher;
        locked(() -> {
            target.detach();
            routes = routes.without(target);
            waiters.refuseAll(
                    call -> call.settlement != null && call.sizeFor(dispatcher) > 0,
                    dispatcher.setup()::closedException);
            pauses.resumeAllFor(dispatcher);
            waiters.forget(dispatcher);
        });
    }

    /** Forgets a subscription that has closed, whose handler could publish until now. */
    public void forget(Target target) {
        locked(() -> routes = routes.forgetting(target));
    }

    public void refuseOutsiders() {
        advanceTo(State.DRAINING);
    }

    void refuseAll() {
        advanceTo(State.CLOSED);
    }

    private void advanceTo(State next) {
        locked(() -> {
            state = state == State.CLOSED ? state : next;
            waiters.refuseAll(call -> isClosedTo(requireNonNull(call.origin)), Admission::closed);
        });
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    void checkOpenTo(Origin origin) {
        if (isClosedTo(origin)) {
            throw closed();
        }
    }

    public boolean hasWaiters() {
        lock.lock();
        try {
            return !waiters.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    static IllegalStateException noSubscription() {
        return new IllegalStateException("The bus has no subscription, so the events would be lost: subscribe first");
    }

    private boolean isClosedTo(Origin origin) {
        return state != State.OPEN && (origin.isOutside() || state == State.CLOSED);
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
