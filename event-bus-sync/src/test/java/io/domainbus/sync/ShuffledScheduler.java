package io.domainbus.sync;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a pool's tasks in an order that the seed decides, as threads would. */
final class ShuffledScheduler extends ForwardingScheduler {
    /** Timers are rounded up to this, which takes the unseeded jitter out of a back-off of that length. */
    static final Duration TICK = Duration.ofMillis(100);

    private final Random random;
    private final Runnable beforeTask;
    private long skew;

    ShuffledScheduler(BusScheduler real, Random random, Runnable beforeTask) {
        super(real);
        this.random = random;
        this.beforeTask = beforeTask;
    }

    /** Leaps now and then, so that a task's time slice ends and others get in between. */
    @Override
    public long nanoTime() {
        skew += random.nextInt(4) == 0 ? Duration.ofMillis(51).toNanos() : 0;
        return real.nanoTime() + skew;
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        return real.schedule(TICK.multipliedBy(delay.minusNanos(1).dividedBy(TICK) + 1), task);
    }

    @Override
    public Workers workers(String name, int threads) {
        Workers pool = real.workers(name, threads);
        AtomicBoolean closed = new AtomicBoolean();
        return new Workers() {
            @Override
            public void execute(Runnable task) {
                real.schedule(Duration.ofMillis(random.nextInt(8)), () -> {
                    if (!closed.get()) {
                        beforeTask.run();
                        pool.execute(task);
                    }
                });
            }

            @Override
            public void close() {
                closed.set(true);
                pool.close();
            }
        };
    }
}
