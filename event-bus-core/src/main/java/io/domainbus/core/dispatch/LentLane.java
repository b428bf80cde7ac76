package io.domainbus.core.dispatch;

import io.domainbus.DeadLetter;
import io.domainbus.core.dispatch.Delivery.Progress;
import io.domainbus.core.support.Settlement;
import io.domainbus.spi.Tenure;
import org.jspecify.annotations.Nullable;

/** A lane while the {@link Letters} have it. Each method takes the subscription's lock, and does nothing once closed. */
public final class LentLane {
    private final Guard guard;
    private final Accounts accounts;
    private final Lane lane;

    LentLane(Guard guard, Accounts accounts, Lane lane) {
        this.guard = guard;
        this.accounts = accounts;
        this.lane = lane;
    }

    public String aggregateId() {
        return lane.aggregateId;
    }

    /** Returns the first delivery, if it has started. One that has not may be dropped at any time. */
    public @Nullable Delivery started() {
        return guard.read(() -> {
            Delivery first = lane.queue.peek();
            return guard.isClosed() || first == null || first.progress == Progress.WAITING ? null : first;
        });
    }

    /** Returns the first delivery, if there is any, having made sure that it is not dropped. */
    public @Nullable Delivery claim() {
        guard.updateIfOpen(() -> {
            Delivery first = lane.queue.peek();
            if (first != null && first.progress == Progress.WAITING) {
                accounts.start(lane, first);
            }
        });
        return started();
    }

    /** Returns false if the delivery's source may have given it to another instance. */
    public boolean holds(Delivery delivery) {
        return guard.read(() -> delivery.stored == null || delivery.stored.isHeld());
    }

    /** Settles a delivery that the dead-letter queue now has. */
    public void stored(Delivery delivery) {
        guard.updateIfOpen(() -> {
            if (delivery.progress != Progress.SETTLED) { // else its source has taken it back
                accounts.deadLettered(lane, delivery);
            }
        });
    }

    /** Settles a redriven letter that has left the queue. */
    public void removed(Delivery letter) {
        guard.updateIfOpen(() -> accounts.handled(lane, letter));
    }

    /** Puts a letter first, to run once the lane is given back. The settlement, if any, waits for it and its follow-ups. */
    public void redrive(DeadLetter letter, @Nullable Tenure tenure, @Nullable Settlement finished) {
        guard.updateIfOpen(() -> {
            Delivery redriven = Delivery.redriving(letter, tenure, finished);
            accounts.tally.acceptedDirectly++;
            lane.queue.push(redriven);
        });
    }

    /** Returns what held it up when it was lent. */
    public @Nullable Hold hold() {
        return guard.read(() -> lane.hold);
    }
}
