package io.domainbus.vertx;

import io.domainbus.Registration;
import io.domainbus.core.support.RealTimeScheduler;
import io.domainbus.core.support.Stages;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads and time from Vert.x. It must be made {@link Outside}. */
final class VertxScheduler extends RealTimeScheduler {
    private static final AtomicLong threadNumbers = new AtomicLong();
    private static final Logger log = LoggerFactory.getLogger(VertxEventBus.class);

    private static final Duration LONGEST_DEPLOYMENT = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final boolean owned;

    /** A context of no verticle, so that its timers outlive them all. */
    private final Context timers;

    private final Executor outside = Outside.executor();
    private final Anchor anchor = new Anchor();
    private final CompletableFuture<String> deployed;

    /** Vert.x gives each thread that asks for a context the next event loop. */
    private final List<Context> loops;

    private final Set<Context> running = ConcurrentHashMap.newKeySet();
    private final AtomicInteger loopsTaken = new AtomicInteger();
    private volatile Consumer<Runnable> beforeVertxStops = Runnable::run;

    VertxScheduler(Vertx vertx, boolean owned) {
        this.vertx = vertx;
        this.owned = owned;
        loops = Stream.generate(() -> Outside.call(vertx::getOrCreateContext))
                .limit(VertxOptions.DEFAULT_EVENT_LOOP_POOL_SIZE)
                .toList();
        deployed = anchor.deploy(vertx, stopped -> beforeVertxStops.accept(stopped))
                .toCompletionStage()
                .toCompletableFuture();
        if (deployed.isCompletedExceptionally()) {
            throw new IllegalStateException("The Vertx instance is closed");
        }
        timers = nextLoop();
    }

    /** A closing Vert.x does not wait for a verticle that is still being deployed. An event loop cannot wait for that. */
    void awaitDeployment() {
        awaitIfAllowed(deployed);
    }

    private void awaitIfAllowed(CompletableFuture<?> change) {
        try {
            if (mayBlock()) {
                await(change, LONGEST_DEPLOYMENT);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has a closing Vert.x wait until the action has run its argument. */
    void beforeVertxStops(Consumer<Runnable> action) {
        beforeVertxStops = action;
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        Timer timer = new Timer(task);
        long millis = delay.isNegative() ? 0 : TimeUnit.MILLISECONDS.convert(delay.plusNanos(999_999));
        try {
            timers.runOnContext(nothing -> timer.set(millis));
        } catch (RejectedExecutionException vertxClosed) {
            timer.close();
        }
        return timer;
    }

    @Override
    public Executor loop() {
        Context current = Vertx.currentContext();
        if (current == null || current.deploymentID() == null || current.owner() != vertx) {
            return on(nextLoop());
        }
        return current.isEventLoopContext()
                ? on(current)
                : WorkerVerticle.of(current, this, () -> workers("verticle", 1));
    }

    @Override
    public boolean mayBlock() {
        return !Context.isOnEventLoopThread();
    }

    /**
     * Each thread is one blocking task in a worker pool of its own, since only a whole pool can end. That pool is the anchor's,
     * so a closing Vert.x leaves it open.
     */
    @Override
    protected void startThread(Runnable task) {
        String name = "domainbus-worker-" + threadNumbers.incrementAndGet();
        Supplier<WorkerExecutor> create =
                () -> vertx.createSharedWorkerExecutor(name, 1, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        CompletableFuture<WorkerExecutor> created =
                anchor.context().thenCompose(own -> CompletableFuture.supplyAsync(create, on(own)));
        Stages.whenDone(created.thenAcceptAsync(pool -> start(pool, task), outside), error -> {
            if (error != null && !isClosed()) {
                log.error("Vert.x gave the bus no worker thread, and will be asked again", error);
                var unused = created.thenAccept(WorkerExecutor::close);
            }
        });
    }

    private static void start(WorkerExecutor pool, Runnable task) {
        Runnable thenEnd = () -> {
            task.run();
            pool.close();
        };
        pool.executeBlocking(Executors.callable(thenEnd), false);
    }

    @Override
    protected void release() {
        if (owned) {
            vertx.close();
        } else {
            awaitIfAllowed(anchor.undeploy()); // a Vert.x that closes meanwhile would log an error
        }
    }

    private Context nextLoop() {
        Context next = loops.get(Math.floorMod(loopsTaken.getAndIncrement(), loops.size()));
        if (!running.contains(next)) { // a loop's thread is started by its first task
            running.add(Outside.call(() -> {
                next.runOnContext(nothing -> {});
                return next;
            }));
        }
        return next;
    }

    private static Executor on(Context context) {
        return task -> context.runOnContext(nothing -> task.run());
    }

    private final class Timer implements Registration {
        private volatile @Nullable Runnable task;
        private volatile long id = -1;

        Timer(Runnable task) {
            this.task = task;
        }

        void set(long millis) {
            if (millis == 0) {
                fire();
            } else if (task != null) {
                id = vertx.setTimer(millis, fired -> fire());
            }
            if (task == null) {
                close();
            }
        }

        private void fire() {
            Runnable due = task;
            if (due != null) {
                runTimer(due);
            }
        }

        @Override
        public void close() {
            task = null;
            if (id >= 0) {
                vertx.cancelTimer(id);
            }
        }
    }
}
