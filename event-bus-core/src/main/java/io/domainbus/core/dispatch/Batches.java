package io.domainbus.core.dispatch;

import io.domainbus.core.support.Handler;
import io.domainbus.support.Failures;
import org.jspecify.annotations.Nullable;

/** Makes a batch of whatever waits, and settles or splits it when its call has ended. Guarded by the subscription's lock. */
final class Batches {
    private final Setup setup;
    private final Guard guard;
    private final Lanes lanes;
    private final Handler.Batching batching;

    Batches(Setup setup, Guard guard, Lanes lanes, Handler.Batching batching) {
        this.setup = setup;
        this.guard = guard;
        this.lanes = lanes;
        this.batching = batching;
    }

    /** Adds to a delivery that has just started all that fits, up to the first that does not. Returns null if nothing does. */
    @Nullable
    Batch gather(Lane first) {
        Batch batch = new Batch(batching, setup.options().maxBatch(), first);
        boolean fits = takeRest(batch, first);
        while (fits && batch.hasRoom() && lanes.hasWork()) {
            Lane lane = lanes.next();
            if (lane != null && lane.state == LaneState.READY) {
                fits = take(batch, lane, lane.queue.element()) && takeRest(batch, lane);
                lanes.putBack(lane);
            } else if (lane != null && lane.batch == batch) {
                fits = takeRest(batch, lane);
            }
        }
        if (batch.size() == 1) {
            first.batch = null;
            return null;
        }
        return batch;
    }

    private boolean takeRest(Batch batch, Lane lane) {
        int waiting = lane.queue.size() - lane.inBatch;
        if (waiting <= 1) {
            return waiting == 0 || take(batch, lane, lane.queue.getLast());
        }
        return lane.queue.stream().skip(lane.inBatch).allMatch(delivery -> take(batch, lane, delivery));
    }

    private boolean take(Batch batch, Lane lane, Delivery delivery) {
        boolean taken = batch.admits(delivery) && lanes.start(lane, delivery);
        if (taken) {
            batch.add(lane, delivery);
        }
        return taken;
    }

    void ended(Batch batch, @Nullable Throwable error) {
        if (error != null) {
            batch.halve();
            guard.afterwards(() -> setup.log()
                    .warn(() -> "failed on a batch of %d events, and will try smaller ones: %s"
                            .formatted(batch.size(), Failures.summary(error))));
        }
        for (Lane lane : batch.lanes) {
            lane.batch = null;
            lanes.ended(lane, error == null ? lane.inBatch : 0);
        }
    }
}
