package io.domainbus.core.dispatch;

import io.domainbus.core.dispatch.Delivery.Progress;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes out deliveries that have not started, wherever they wait: for a sliding buffer that is too full, for a publisher that has
 * given up, and for a source that wants its events back. Guarded by the subscription's lock.
 */
final class Withdrawals {
    private final Buffer buffer;
    private final Supply supply;
    private final Lanes lanes;
    private final Accounts accounts;

    Withdrawals(Buffer buffer, Supply supply, Lanes lanes, Accounts accounts) {
        this.buffer = buffer;
        this.supply = supply;
        this.lanes = lanes;
        this.accounts = accounts;
    }

    /** Drops the oldest, until a sliding buffer is within its capacity. */
    void slide() {
        while (buffer.mustSlide()) {
            Delivery oldest = accounts.places.oldestSliding();
            if (oldest != null) {
                withdraw(oldest);
            } else if ((oldest = supply.takePublished()) != null) {
                accounts.dropFromInbox(oldest);
            }
        }
    }

    /** Drops a delivery that was appended at the given position. */
    void withdraw(Delivery delivery, long position) {
        if (delivery.progress == Progress.IN_INBOX) {
            buffer.inbox.set(position, Delivery.WITHDRAWN);
            accounts.dropFromInbox(delivery);
        } else {
            withdraw(delivery);
        }
    }

    /** Drops a delivery that is not in the inbox. */
    void withdraw(Delivery delivery) {
        if (delivery.progress == Progress.WAITING) {
            Lane lane = lanes.open(delivery.event.aggregateId());
            accounts.drop(lane, delivery);
            lanes.advance(lane);
        }
    }

    /** Lets go of the stored events that their source has taken back, except for those that are in other hands. */
    void purge() {
        supply.purge();
        for (Lane lane : List.copyOf(lanes.all())) {
            List<Delivery> gone = new ArrayList<>();
            lane.queue.removeIf(each -> each.progress == Progress.WAITING && each.isTakenBack() && gone.add(each));
            gone.forEach(each -> accounts.giveBack(lane, each));
            lanes.advance(lane);
        }
    }
}
