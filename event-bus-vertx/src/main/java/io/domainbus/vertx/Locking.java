package io.domainbus.vertx;

import io.domainbus.DurableDeadLetterQueue;
import io.domainbus.DurableDeadLetterQueue.Locks;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one instance at a time work on an aggregate's letters. Owning the aggregate is not enough: with several feeds on
 * a bus, each may give it to another instance. A queue that is not shared needs no locks.
 */
final class Locking {
    private final Lanes lanes;
    private final @Nullable Locks locks;

    Locking(Lanes lanes) {
        this.lanes = lanes;
        locks = lanes.subscriber.engine.settings.deadLetters() instanceof DurableDeadLetterQueue shared
                ? shared.locks(lanes.subscriber.name())
                : null;
    }

    boolean holds(Lane lane) {
        return locks == null || locks.holds(lane.aggregateId);
    }

    /** Tries to take the lock, unless it is too soon. The lane moves on once it has it, or should try again. */
    void lock(Lane lane, Trouble trouble, Consumer<Throwable> onFailure) {
        if (locks == null || trouble.storeTimer != null) {
            return;
        }
        trouble.locked = false;
        lanes.store.ask(
                lane,
                queue -> locks.tryLock(lane.aggregateId),
                taken -> {
                    trouble.locked = taken;
                    trouble.lockRefusals = taken ? 0 : trouble.lockRefusals + 1;
                    if (!taken) {
                        lanes.store.pause(lane, trouble.lockRefusals);
                    }
                },
                onFailure);
    }

    /** A lock that cannot be given back lapses. */
    void unlock(Lane lane, Trouble trouble) {
        trouble.locked = false;
        if (locks != null) {
            lanes.store.ask(
                    lane,
                    queue -> {
                        locks.unlock(lane.aggregateId);
                        return true;
                    },
                    unlocked -> {},
                    failure -> {});
        }
    }

    void close() {
        if (locks != null) {
            locks.close();
        }
    }
}
