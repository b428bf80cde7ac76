package io.domainbus.vertx;

import io.domainbus.Registration;
import io.domainbus.vertx.Delivery.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The consuming side of one subscription: which delivery runs next. Items move from the inbox to their aggregate's lane
 * only when a worker is free, and a lane does one thing at a time.
 *
 * <p>This object's monitor is "the lanes' lock". It guards everything here and in the parts below, whose methods expect
 * it held unless they say otherwise. Every change goes through {@link #update}, which afterwards starts whatever the
 * change has made possible and runs its {@link #effects} outside the lock.
 *
 * <p>Invariant: a lane that is not busy and has a delivery that can run is in {@code ready}.
 */
final class Lanes {
    private static final int CLEAR_EVERY = 64;

    final Subscriber subscriber;
    final Effects effects = new Effects();
    final Tally tally;
    final Dispatcher dispatcher;
    final Retrying retrying;
    final Dropping dropping;
    final Store store;
    final DeadLettering deadLettering;
    final Redriving redriving;
    final Backlogs backlogs;
    final Requests requests;

    private final Buffer buffer;
    private final Inbox inbox;
    private final Map<String, Lane> byAggregate = new HashMap<>();
    private final Deque<Lane> ready = new ArrayDeque<>();
    /** Items taken from the inbox other than on the express path. */
    private long pulled;

    private @Nullable CompletableFuture<Void> idle;
    private boolean closed;

    Lanes(Subscriber subscriber, Invoker invoker, Threads threads) {
        this.subscriber = subscriber;
        buffer = subscriber.buffer;
        inbox = buffer.inbox;
        tally = new Tally(buffer);
        dispatcher = new Dispatcher(this, invoker, threads);
        retrying = new Retrying(this);
        dropping = new Dropping(this);
        store = new Store(this, threads);
        deadLettering = new DeadLettering(this);
        redriving = new Redriving(this);
        backlogs = new Backlogs(this);
        requests = new Requests(this);
    }

    /** Makes a change under the lock, which must not be held yet. */
    void update(Runnable change) {
        List<Runnable> due;
        synchronized (this) {
            change.run();
            dispatcher.review();
            if (idle != null && isIdle()) {
                CompletableFuture<Void> reached = idle;
                idle = null;
                effects.add(() -> reached.complete(null));
            }
            due = effects.take();
        }
        buffer.offerRoom();
        Effects.run(due);
    }

    /** As {@link #update}, for news that arrives late: it is ignored once closed. */
    void updateIfOpen(Runnable change) {
        update(() -> {
            if (!closed) {
                change.run();
            }
        });
    }

    /** Makes a change after a delay. */
    Registration later(Duration delay, Runnable change) {
        return subscriber.engine.scheduler.schedule(delay, () -> updateIfOpen(change));
    }

    /** As {@link #later}, for a timer whose time is shown to operators. */
    Trouble.Timer timer(Duration delay, Runnable change) {
        return new Trouble.Timer(subscriber.engine.scheduler.clock().instant().plus(delay), later(delay, change));
    }

    synchronized <T> T read(Supplier<T> query) {
        return query.get();
    }

    synchronized CompletableFuture<Void> whenIdle() {
        if (isIdle()) {
            return CompletableFuture.completedFuture(null);
        }
        if (idle == null) {
            idle = new CompletableFuture<>();
        }
        return idle;
    }

    private boolean isIdle() {
        return closed || (tally.pending() == 0 && store.isIdle());
    }

    boolean isClosed() {
        return closed;
    }

    boolean isEmpty() {
        return byAggregate.isEmpty();
    }

    Collection<Lane> all() {
        return byAggregate.values();
    }

    @Nullable
    Lane find(String aggregateId) {
        return byAggregate.get(aggregateId);
    }

    Lane open(String aggregateId) {
        dispatcher.express.stop(); // its run may hold events of this aggregate
        return byAggregate.computeIfAbsent(aggregateId, Lane::new);
    }

    /** Returns the position of the first item in the inbox. */
    long head() {
        return inbox.expressed.value + pulled;
    }

    boolean hasReady() {
        return !ready.isEmpty();
    }

    boolean hasItems() {
        return head() < inbox.tail();
    }

    boolean mayTakeItem() {
        return hasItems() && !dropping.hasStartedTooMany();
    }

    /** Returns the items in the inbox that are still pending. */
    Stream<Object> items() {
        return closed ? Stream.empty() : itemsFrom(head());
    }

    private Stream<Object> itemsFrom(long head) {
        return LongStream.range(head, inbox.tail())
                .mapToObj(inbox::get)
                .filter(item -> !(item instanceof Delivery delivery && delivery.state == State.SETTLED));
    }

    /** Takes the first item from the inbox. Returns null for one that was withdrawn there. */
    @Nullable
    Delivery pull() {
        long head = head();
        Delivery delivery = Delivery.of(inbox.get(head));
        pulled++;
        if (pulled % CLEAR_EVERY == 0 || head + 1 == inbox.tail()) {
            inbox.clearUpTo(head + 1);
        }
        if (delivery.state == State.SETTLED) {
            return null;
        }
        delivery.state = State.WAITING;
        delivery.holdsPlace = true;
        return delivery;
    }

    /** Puts a delivery at the end of its lane. */
    Lane enqueue(Delivery delivery) {
        Lane lane = open(delivery.event.aggregateId());
        lane.queue.add(delivery);
        return lane;
    }

    /** Starts the next delivery that can run: of a lane that was waiting, else from the inbox. */
    @Nullable
    Attempt startNext() {
        while (true) {
            Lane lane = ready.poll();
            Delivery fresh = null;
            if (lane != null) {
                lane.ready = false;
            } else if (!mayTakeItem()) {
                return null;
            } else if ((fresh = pull()) != null) {
                lane = enqueue(fresh);
            } else {
                continue;
            }
            Delivery delivery = next(lane);
            if (fresh != null && fresh != delivery) {
                dropping.waits(fresh);
            }
            if (delivery != null) {
                lane.busy = true;
                tally.retries += delivery.state == State.STARTED ? 1 : 0;
                delivery.state = State.STARTED;
                delivery.attempts++;
                dropping.started(delivery);
                return new Attempt(delivery, lane);
            }
        }
    }

    /** Moves a lane on after any change to it. */
    void advance(Lane lane) {
        if (next(lane) != null && !lane.ready) {
            lane.ready = true;
            ready.add(lane);
        }
    }

    /** Returns the lane's delivery that can run. If there is none, it starts the store call that is due, or ends the lane. */
    private @Nullable Delivery next(Lane lane) {
        if (lane.busy) {
            return null;
        }
        Trouble trouble = lane.trouble;
        if (trouble != null && (trouble.hasRequests() || trouble.locked)) {
            return redriving.next(lane, trouble);
        }
        if (trouble != null && deadLettering.holdsUp(lane, trouble)) {
            return null;
        }
        Delivery first = lane.queue.peek();
        if (first == null) {
            byAggregate.remove(lane.aggregateId, lane);
        }
        return first != null && first.canRun() ? first : null;
    }

    void succeeded(Lane lane, Delivery delivery) {
        if (delivery.letter != null) {
            delivery.state = State.REDRIVEN;
        } else {
            tally.handled++;
            lane.queue.remove();
            settle(delivery);
        }
        advance(lane);
    }

    /** Ends a delivery that has been counted and has left its lane. */
    void settle(Delivery delivery) {
        delivery.state = State.SETTLED;
        freePlace(delivery);
        if (delivery.settlement != null) {
            effects.add(delivery.settlement::settleOne);
        }
    }

    void freePlace(Delivery delivery) {
        if (delivery.holdsPlace) {
            delivery.holdsPlace = false;
            inbox.release();
        }
    }

    /** Takes a delivery that comes from an inline call instead of the inbox. */
    void adopt(Delivery delivery, @Nullable Throwable error) {
        if (closed) {
            abandon(delivery);
            return;
        }
        tally.acceptedDirectly++;
        delivery.state = State.WAITING;
        Lane lane = enqueue(delivery);
        if (error != null) {
            delivery.attempts = 1;
            retrying.failed(lane, delivery, error);
        }
        advance(lane);
    }

    /** Stops everything, and adds the pending deliveries to the list, each aggregate's in order. */
    void close(List<Delivery> pending) {
        closed = true;
        // In this order: no call may start after the count, and one that is interrupted may return as if it had
        // succeeded.
        dispatcher.express.stop();
        long head = tally.freeze() + pulled;
        dispatcher.interruptAll();
        Stream.concat(all().stream().flatMap(Lane::deliveries), itemsFrom(head).map(Delivery::of))
                .forEach(delivery -> {
                    pending.add(delivery);
                    abandon(delivery);
                });
        all().stream().map(lane -> lane.trouble).filter(Objects::nonNull).forEach(trouble -> {
            trouble.stopHealTimer();
            trouble.stopStoreTimer();
        });
        requests.failAll();
        redriving.close();
        backlogs.close();
        byAggregate.clear();
        ready.clear();
    }

    private void abandon(Delivery delivery) {
        delivery.state = State.SETTLED;
        if (delivery.retryTimer != null) {
            delivery.retryTimer.close();
        }
        Settlement settlement = delivery.settlement;
        if (settlement != null && !settlement.done.isDone()) {
            effects.add(() -> settlement.fail(subscriber.closedException()));
        }
    }
}
