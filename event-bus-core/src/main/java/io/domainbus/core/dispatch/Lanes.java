package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.dispatch.Delivery.Progress;
import io.domainbus.core.support.EventContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's lanes, and which of them runs next. Items move from the inbox to their aggregate's lane only when a
 * worker is free. Guarded by the subscription's lock.
 *
 * <p>Invariant: a lane that is not busy is in the state that {@link LaneState#next} gives, and is in {@code ready} if that
 * is {@code READY}. Each method changes the facts, and then calls {@link #advance}.
 */
final class Lanes {
    /** In a dropping or sliding buffer, started deliveries hold no place. So many of them may pile up in an outage. */
    private static final int MOST_WITHOUT_A_PLACE = 100_000;

    /** What the lanes need done outside the lock. */
    interface Outlet {
        void lend(Lane lane);

        boolean mayRedrive(Lane lane);

        void dropped(Delivery delivery);

        void shareFreed(String aggregateId);
    }

    final Tally tally;

    private final Guard guard;
    private final Buffer buffer;
    private final Places places;
    private final Outlet outlet;
    private final Map<String, Lane> byAggregate = new HashMap<>();

    /** It may also hold lanes that have left that state since. */
    private final Deque<Lane> ready = new ArrayDeque<>();

    /** Stored events, in their source's order. They take turns with the inbox, and need no place in the buffer. */
    private final Deque<Delivery> fed = new ArrayDeque<>(0);

    private Suspects suspects = new Suspects();
    private boolean inboxsTurn;
    private long opened;

    Lanes(Guard guard, Buffer buffer, Outlet outlet) {
        this.guard = guard;
        this.buffer = buffer;
        this.outlet = outlet;
        tally = new Tally(buffer);
        places = new Places(buffer, outlet::shareFreed);
    }

    private void advance(Lane lane) {
        if (!lane.state.isBusy()) {
            moveOn(lane);
        }
    }

    private void moveOn(Lane lane) {
        while (!lane.queue.isEmpty() && lane.queue.element().isTakenBack()) {
            giveBack(lane, lane.queue.remove());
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
                outlet.lend(lane);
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
            if (delivery.letter() != null && !outlet.mayRedrive(lane)) {
                enter(lane, LaneState.STORING);
                continue;
            }
            if (start(lane, delivery)) {
                return lane;
            }
            lane.state = LaneState.RUNNING; // it has left the line
            giveBack(lane, lane.queue.remove());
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
        if (!mayStart(delivery)) {
            return false;
        }
        tally.retries += delivery.attempts > 0 ? 1 : 0;
        lane.state = LaneState.RUNNING;
        delivery.attempts++;
        delivery.progress = Progress.STARTED;
        places.started(lane, delivery);
        return true;
    }

    /** Asks a stored event's source, and counts the event if this is its first turn. */
    private boolean mayStart(Delivery delivery) {
        if (delivery.stored != null && !delivery.stored.start()) {
            return false;
        }
        if (!delivery.counted) {
            delivery.counted = true;
            tally.uncounted--;
            tally.acceptedDirectly++;
        }
        return true;
    }

    /** Takes an item to its lane. A lane that had nothing is ready, and spared the line. */
    private @Nullable Lane pullToLane() {
        inboxsTurn = fed.isEmpty() || (!inboxsTurn && buffer.inbox.hasItems());
        Delivery delivery = inboxsTurn ? pull() : fed.remove();
        if (delivery == null) {
            return null;
        }
        Lane lane = enqueue(delivery);
        if (lane.state == LaneState.EMPTY && lane.hold == null) {
            lane.state = LaneState.READY;
            return lane;
        }
        if (!places.waits(lane, delivery)) {
            drop(lane, delivery);
        }
        advance(lane);
        return lane.state == LaneState.RUNNING ? lane : null;
    }

    /** Returns null for an item that was withdrawn in the inbox. */
    private @Nullable Delivery pull() {
        EventContext context = Inbox.contextAt(buffer.inbox.contexts(), buffer.inbox.head());
        Object item = buffer.inbox.pull();
        if (!Delivery.isPending(item)) {
            return null;
        }
        Delivery delivery = Delivery.of(item, context);
        delivery.place = Places.Place.BUFFER;
        return delivery;
    }

    private Lane enqueue(Delivery delivery) {
        Lane lane = open(delivery.event.aggregateId());
        delivery.progress = Progress.WAITING;
        delivery.turn = opened;
        lane.queue.add(delivery);
        return lane;
    }

    private Lane open(String aggregateId) {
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

    void feed(List<Delivery> stored) {
        stored.forEach(delivery -> delivery.counted = false);
        tally.uncounted += stored.size();
        fed.addAll(stored);
    }

    /** Lets go of the stored events that their source has taken back, except for those that are in other hands. */
    void purge() {
        int before = fed.size();
        fed.removeIf(Delivery::isTakenBack);
        tally.uncounted -= before - fed.size();
        for (Lane lane : List.copyOf(all())) {
            List<Delivery> gone = new ArrayList<>();
            lane.queue.removeIf(each -> each.progress == Progress.WAITING && each.isTakenBack() && gone.add(each));
            gone.forEach(each -> giveBack(lane, each));
            advance(lane);
        }
    }

    private void giveBack(Lane lane, Delivery delivery) {
        delivery.progress = Progress.SETTLED;
        delivery.stopRetryTimer();
        places.leave(lane, delivery);
        if (delivery.counted) {
            tally.dropped++;
        } else {
            tally.uncounted--;
        }
        requireNonNull(delivery.stored).givenBack();
    }

    /** Takes the first item of the inbox, at which a run has failed. A redrive may have opened its lane meanwhile. */
    void takeOverFromRun(Failure failure) {
        Delivery delivery = requireNonNull(pull());
        Lane lane = enqueue(delivery);
        delivery.attempts = 1;
        delivery.progress = Progress.STARTED;
        fail(lane, delivery, failure);
        advance(lane);
    }

    /** Takes a delivery that comes from an inline call, which may have failed at it. */
    void adopt(Delivery delivery) {
        tally.acceptedDirectly++;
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
            handled(lane, lane.queue.element());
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

    void claimFirst(Lane lane) {
        Delivery first = lane.queue.peek();
        if (first != null && first.progress == Progress.WAITING && mayStart(first)) {
            first.progress = Progress.STARTED;
            places.started(lane, first);
        }
    }

    void putFirst(Lane lane, Delivery letter) {
        tally.acceptedDirectly++;
        lane.queue.push(letter);
    }

    void handled(Lane lane, Delivery delivery) {
        tally.handled++;
        settle(lane, delivery);
    }

    void deadLettered(Lane lane, Delivery delivery) {
        tally.deadLettered++;
        settle(lane, delivery);
    }

    private void settle(Lane lane, Delivery delivery) {
        lane.queue.removeFirstOccurrence(delivery);
        delivery.progress = Progress.SETTLED;
        delivery.stopRetryTimer();
        places.leave(lane, delivery);
        if (delivery.isAwaited()) {
            guard.afterwards(delivery::announceSettled);
        }
    }

    /** Drops the oldest deliveries that have not started, until a sliding buffer is within its capacity. */
    void slide() {
        while (buffer.mustSlide()) {
            Delivery oldest = places.oldestSliding();
            if (oldest != null) {
                withdraw(oldest);
            } else if ((oldest = pull()) != null) {
                dropFromInbox(oldest);
            }
        }
    }

    /** Drops a delivery unless it has started. It was appended at the given position. */
    void withdraw(Delivery delivery, long position) {
        if (delivery.progress == Progress.IN_INBOX) {
            buffer.inbox.set(position, Delivery.WITHDRAWN);
            dropFromInbox(delivery);
        } else {
            withdraw(delivery);
        }
    }

    /** Drops a delivery that has left the inbox, unless it has started. */
    void withdraw(Delivery delivery) {
        if (delivery.progress == Progress.WAITING) {
            Lane lane = open(delivery.event.aggregateId());
            drop(lane, delivery);
            advance(lane);
        }
    }

    private void drop(Lane lane, Delivery delivery) {
        if (buffer.mustSlide()) { // the oldest is near the front, and any other near the end
            lane.queue.removeFirstOccurrence(delivery);
        } else {
            lane.queue.removeLastOccurrence(delivery);
        }
        places.leave(lane, delivery);
        dropped(delivery);
    }

    private void dropFromInbox(Delivery delivery) {
        buffer.release(1);
        dropped(delivery);
    }

    private void dropped(Delivery delivery) {
        delivery.progress = Progress.SETTLED;
        tally.dropped++;
        outlet.dropped(delivery);
    }

    /** Forgets everything, and returns the pending deliveries, each aggregate's in order. */
    List<Delivery> close() {
        Inbox inbox = buffer.inbox;
        Stream<Delivery> inInbox = LongStream.range(tally.freeze(), inbox.tail())
                .mapToObj(at -> Delivery.of(inbox.get(at), Inbox.contextAt(inbox.contexts(), at)))
                .filter(Delivery::isPending);
        List<Delivery> pending = Stream.concat(all().stream().flatMap(lane -> lane.queue.stream()), inInbox)
                .filter(delivery -> delivery.counted)
                .toList();
        pending.forEach(Delivery::stopRetryTimer);
        fed.clear();
        byAggregate.clear();
        ready.clear();
        return pending;
    }

    /** Returns whether a free worker would find something to do. */
    boolean hasWork() {
        return hasReady()
                || (buffer.inbox.hasItems()
                        && !(buffer.isLossy() && tally.pendingWithoutAPlace() >= MOST_WITHOUT_A_PLACE));
    }

    boolean hasReady() {
        return !ready.isEmpty() || !fed.isEmpty();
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
        return Stream.concat(all().stream().map(lane -> lane.queue), Stream.of(fed))
                .flatMap(queue -> Stream.ofNullable(queue.peek()));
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
