package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.dispatch.Delivery.Progress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's lanes, and which of them runs next. A delivery moves from the {@link Supply} to its aggregate's lane only when
 * a worker is free. Guarded by the subscription's lock.
 *
 * <p>Invariant: a lane that is not busy is in the state that {@link LaneState#next} gives, and is in {@code ready} if that
 * is {@code READY}. Whoever changes the facts then calls {@link #advance}; only this class sets a state.
 */
final class Lanes {
    /** The way to the {@link Letters}. */
    interface Lender {
        void lend(Lane lane);

        boolean mayRedrive(Lane lane);
    }

    private final Guard guard;
    private final Supply supply;
    private final Accounts accounts;
    private final Places places;
    private final Lender lender;
    private final Map<String, Lane> byAggregate = new HashMap<>();

    /** It may also hold lanes that have left that state since. */
    private final Deque<Lane> ready = new ArrayDeque<>();

    private Suspects suspects = new Suspects();
    private long opened;

    Lanes(Guard guard, Supply supply, Accounts accounts, Lender lender) {
        this.guard = guard;
        this.supply = supply;
        this.accounts = accounts;
        this.lender = lender;
        places = accounts.places;
    }

    /** Restores the invariant. */
    void advance(Lane lane) {
        if (!lane.state.isBusy()) {
            moveOn(lane);
        }
    }

    private void moveOn(Lane lane) {
        while (!lane.queue.isEmpty() && lane.queue.element().isTakenBack()) {
            accounts.giveBack(lane, lane.queue.remove());
        }
        enter(lane, LaneState.next(lane));
    }

    private void enter(Lane lane, LaneState state) {
        LaneState before = lane.state;
        lane.state = state;
        switch (state) {
            case READY -> {
                if (before != LaneState.READY) {
                    ready.add(lane);
                }
            }
            case STORING -> {
                lane.called = false;
                lender.lend(lane);
            }
            case EMPTY -> byAggregate.remove(lane.aggregateId);
            case RUNNING, BACKING_OFF, PARKED, BLOCKED -> {} // a worker, a timer or an event moves it on
        }
    }

    /** Returns a lane whose first delivery is to be attempted now: one that was waiting, else one from the inbox. */
    @Nullable
    Lane startNext() {
        while (hasWork()) {
            Lane lane = next();
            if (lane == null || lane.state != LaneState.READY) {
                continue;
            }
            Delivery delivery = lane.queue.element();
            if (delivery.letter() != null && !lender.mayRedrive(lane)) {
                enter(lane, LaneState.STORING);
                continue;
            }
            if (start(lane, delivery)) {
                return lane;
            }
            lane.state = LaneState.RUNNING; // it has left the line
            accounts.giveBack(lane, lane.queue.remove());
            moveOn(lane);
        }
        return null;
    }

    /** Takes the next lane from the line, or an item to its lane. Only while there is work. The lane may be in any state. */
    @Nullable
    Lane next() {
        return ready.isEmpty() ? pullToLane() : ready.remove();
    }

    /** Gives a lane that {@link #next} has returned its place back, unless it has started. */
    void putBack(Lane lane) {
        if (lane.state == LaneState.READY) {
            ready.push(lane);
            places.waitsAfterAll(lane.queue.element());
        }
    }

    /** Returns false if the delivery's source wants it back instead. */
    boolean start(Lane lane, Delivery delivery) {
        if (!accounts.attempt(lane, delivery)) {
            return false;
        }
        lane.state = LaneState.RUNNING;
        return true;
    }

    /** Takes an item to its lane. A lane that had nothing is ready, and spared the line. */
    private @Nullable Lane pullToLane() {
        Delivery delivery = supply.take();
        if (delivery == null) {
            return null;
        }
        Lane lane = enqueue(delivery);
        if (lane.state == LaneState.EMPTY && lane.hold == null) {
            lane.state = LaneState.READY;
            return lane;
        }
        if (!places.waits(lane, delivery)) {
            accounts.drop(lane, delivery);
        }
        advance(lane);
        return lane.state == LaneState.RUNNING ? lane : null;
    }

    private Lane enqueue(Delivery delivery) {
        Lane lane = open(delivery.event.aggregateId());
        delivery.progress = Progress.WAITING;
        delivery.turn = opened;
        lane.queue.add(delivery);
        return lane;
    }

    /** Returns the aggregate's lane, which may be new. The caller must {@link #advance} it. */
    Lane open(String aggregateId) {
        opened++;
        Lane lane = byAggregate.computeIfAbsent(aggregateId, Lane::new);
        if (lane.state == LaneState.EMPTY) {
            suspect(lane);
        }
        return lane;
    }

    /** A lane that newer suspects leave out is cleared, which spares it a query. */
    @SuppressWarnings("ReferenceEquality") // the constant is equal to other holds
    private void suspect(Lane lane) {
        if (lane.hold == null || lane.hold == Hold.SUSPECTED) {
            lane.hold = suspects.mayInclude(lane.aggregateId) ? Hold.SUSPECTED : null;
        }
    }

    /** Hears which aggregates have letters in a durable queue. */
    void suspect(Suspects all) {
        suspects = all;
        for (Lane lane : List.copyOf(all())) {
            suspect(lane);
            advance(lane);
        }
    }

    /** Takes the first item of the inbox, at which a run has failed. A redrive may have opened its lane meanwhile. */
    void takeOverFromRun(Failure failure) {
        Delivery delivery = requireNonNull(supply.takePublished());
        Lane lane = enqueue(delivery);
        delivery.attempts = 1;
        delivery.progress = Progress.STARTED;
        fail(lane, delivery, failure);
        advance(lane);
    }

    /** Takes a delivery that comes from an inline call, which may have failed at it. */
    void adopt(Delivery delivery) {
        accounts.tally.acceptedDirectly++;
        Lane lane = enqueue(delivery);
        if (delivery.failure != null) {
            delivery.attempts = 1;
            delivery.progress = Progress.STARTED;
        }
        advance(lane);
    }

    void succeeded(Lane lane) {
        Delivery delivery = lane.queue.element();
        if (delivery.letter() != null) {
            delivery.progress = Progress.REDRIVEN;
        }
        ended(lane, delivery.letter() != null ? 0 : 1);
    }

    /** Hears that a call has ended, in which so many of the lane's deliveries were handled. */
    void ended(Lane lane, int handled) {
        for (int i = 0; i < handled; i++) {
            lane.stuck = false;
            accounts.handled(lane, lane.queue.element());
        }
        moveOn(lane);
    }

    void failed(Lane lane, Failure failure) {
        fail(lane, lane.queue.element(), failure);
        moveOn(lane);
    }

    private void fail(Lane lane, Delivery delivery, Failure failure) {
        delivery.failure = failure;
        if (failure.nextAttempt() != null) {
            delivery.retryTimer = guard.later(Duration.between(failure.at(), failure.nextAttempt()), () -> {
                if (delivery.retryTimer != null) {
                    delivery.retryTimer = null;
                    advance(lane);
                }
            });
        }
        places.stuck(lane);
    }

    void runsLong(Lane lane) {
        places.stuck(lane);
    }

    /** Has the aggregate's lane lent to the letters, before it starts anything new. */
    void call(String aggregateId) {
        Lane lane = open(aggregateId);
        lane.called = true;
        advance(lane);
    }

    void givenBack(Lane lane, @Nullable Hold hold) {
        lane.hold = hold;
        if (hold != null) {
            places.stuck(lane);
            if (!hold.keepsLane()) {
                suspects.add(lane.aggregateId);
            }
        }
        moveOn(lane);
    }

    /** Forgets everything, and returns the pending deliveries, each aggregate's in order. */
    List<Delivery> close() {
        List<Delivery> pending = Stream.concat(all().stream().flatMap(lane -> lane.queue.stream()), supply.close())
                .filter(delivery -> delivery.counted)
                .toList();
        pending.forEach(Delivery::stopRetryTimer);
        byAggregate.clear();
        ready.clear();
        return pending;
    }

    /** Returns whether a free worker would find something to do. */
    boolean hasWork() {
        return hasReady() || supply.hasPublished();
    }

    /** Returns whether it would find something outside the inbox. */
    boolean hasReady() {
        return !ready.isEmpty() || supply.hasStored();
    }

    /** Returns false if an event of the aggregate has nothing to wait for. */
    boolean mayHold(String aggregateId) {
        return byAggregate.containsKey(aggregateId) || suspects.mayInclude(aggregateId);
    }

    boolean holdsNothing() {
        return byAggregate.isEmpty() && suspects.isEmpty();
    }

    /** Returns the first of each lane, and of the stored events that have none yet. */
    Stream<Delivery> firstDeliveries() {
        return Stream.concat(
                all().stream().flatMap(lane -> Stream.ofNullable(lane.queue.peek())), supply.firstStored());
    }

    Optional<Lane> find(String aggregateId) {
        return Optional.ofNullable(byAggregate.get(aggregateId));
    }

    Collection<Lane> all() {
        return byAggregate.values();
    }

    /** Returns a number that grows whenever a lane may have been opened. */
    long opened() {
        return opened;
    }
}
