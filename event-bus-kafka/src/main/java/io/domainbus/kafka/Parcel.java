package io.domainbus.kafka;

import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The first events of a lane, on their way to the bus in one call. The courier sets the stage and then reads {@code
 * withdrawn}; a withdrawal does the reverse. So one of them always cancels.
 */
final class Parcel {
    final Lane lane;
    final List<Received> events;
    final long packedAt;
    /** Counted by the courier, before it calls the bus. */
    int undecodable;

    private volatile @Nullable Future<?> stage;
    private volatile boolean withdrawn;

    Parcel(Lane lane, List<Received> events, long packedAt) {
        this.lane = lane;
        this.events = events;
        this.packedAt = packedAt;
    }

    boolean isWithdrawn() {
        return withdrawn;
    }

    void sentAs(Future<?> call) {
        stage = call;
        if (withdrawn) {
            call.cancel(false);
        }
    }

    void withdraw() {
        withdrawn = true;
        Future<?> call = stage;
        if (call != null) {
            call.cancel(false);
        }
    }
}
