package io.domainbus.vertx;

import io.domainbus.BufferPolicy;
import io.domainbus.vertx.Delivery.State;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes back deliveries that have not started: the oldest of a full sliding buffer, or those of a cancelled call. */
final class Dropping {
    private static final int MOST_STARTED = 100_000;

    private final Lanes lanes;
    private final Buffer buffer;
    private final boolean slides;
    /** A sliding buffer's deliveries that wait in lanes, oldest first. Those in the inbox are all newer. */
    private final Set<Delivery> waiting = new LinkedHashSet<>();

    Dropping(Lanes lanes) {
        this.lanes = lanes;
        buffer = lanes.subscriber.buffer;
        slides = buffer.policy.kind() == BufferPolicy.Kind.SLIDING;
    }

    void waits(Delivery delivery) {
        if (slides && delivery.state == State.WAITING) {
            waiting.add(delivery);
        }
    }

    /** The delivery can no longer be dropped, so it stops counting against a dropping or sliding buffer. */
    void started(Delivery delivery) {
        if (buffer.isLossy()) {
            forget(delivery);
        }
    }

    /** Started deliveries hold no place, so an outage would pile them up without end. Past a limit the buffer fills. */
    boolean hasStartedTooMany() {
        return buffer.isLossy() && lanes.tally.pendingWithoutAPlace() >= MOST_STARTED;
    }

    private void forget(Delivery delivery) {
        if (!waiting.isEmpty()) { // an object's first hash code is dear
            waiting.remove(delivery);
        }
        lanes.freePlace(delivery);
    }

    void slide() {
        while (!lanes.isClosed() && buffer.excess() > 0) {
            boolean inLane = !waiting.isEmpty();
            Delivery oldest = inLane ? waiting.iterator().next() : lanes.pull();
            if (oldest != null) {
                drop(oldest, inLane ? Deque::removeFirstOccurrence : null);
            }
        }
    }

    void withdraw(Share share) {
        for (int i = share.appended - 1; i >= 0; i--) {
            Delivery delivery = (Delivery) share.items[i];
            if (delivery.state == State.IN_INBOX) {
                buffer.inbox.set(share.position + i, Delivery.WITHDRAWN);
                delivery.holdsPlace = true;
                drop(delivery, null);
            } else {
                withdraw(delivery);
            }
        }
    }

    void withdraw(Delivery delivery) {
        if (delivery.state == State.WAITING) {
            drop(delivery, Deque::removeLastOccurrence);
        }
    }

    /** Takes the way to remove the delivery from its lane, if it is in one: from the end that it is near. */
    private void drop(Delivery delivery, @Nullable BiConsumer<Deque<Delivery>, Delivery> removal) {
        delivery.state = State.SETTLED;
        lanes.tally.dropped++;
        forget(delivery);
        lanes.effects.add(() -> lanes.subscriber.reportDropped(delivery));
        if (removal != null) {
            Lane lane = lanes.open(delivery.event.aggregateId());
            removal.accept(lane.queue, delivery);
            lanes.advance(lane);
        }
    }
}
