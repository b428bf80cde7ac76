package io.domainbus.core.dispatch;

import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import io.domainbus.core.support.Effects;
import io.domainbus.core.support.HeapSpikes;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's lock. Every change goes through {@link #update}, which lets the dispatcher review the result, and
 * after unlocking runs the effects that the change has asked for.
 */
final class Guard {
    private final BusScheduler scheduler;
    private final Runnable review;
    private final Runnable afterUnlocking;
    private final Effects effects = new Effects();
    private boolean closed;

    Guard(BusScheduler scheduler, Runnable review, Runnable afterUnlocking) {
        this.scheduler = scheduler;
        this.review = review;
        this.afterUnlocking = afterUnlocking;
    }

    /** Makes a change under the lock, which must not be held yet. */
    void update(Runnable change) {
        List<Runnable> due;
        synchronized (this) {
            try {
                change.run();
                review.run();
            } catch (OutOfMemoryError full) {
                HeapSpikes.note(full);
                throw full;
            }
            due = effects.take();
        }
        afterUnlocking.run();
        Effects.run(due);
    }

    /** As {@link #update}, for news that may arrive late: it is ignored once closed. */
    void updateIfOpen(Runnable change) {
        update(() -> {
            if (!closed) {
                change.run();
            }
        });
    }

    /** Makes a change after a delay. */
    Registration later(Duration delay, Runnable change) {
        return scheduler.schedule(delay, () -> updateIfOpen(change));
    }

    synchronized <T extends @Nullable Object> T read(Supplier<T> query) {
        return query.get();
    }

    /** Runs the effect once the change that is being made has let go of the lock. */
    void afterwards(Runnable effect) {
        effects.add(effect);
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
    }
}
