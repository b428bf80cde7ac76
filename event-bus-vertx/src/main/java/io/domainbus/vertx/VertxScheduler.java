package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import io.domainbus.support.Text;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import io.vertx.core.Closeable;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.CloseableResource;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.internal.WorkerPool;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads and time from Vert.x. It uses the interface that Vert.x offers its own modules, because the public one ties
 * timers and pools to whichever verticle happens to call, and runs blocking work in that caller's context.
 */
final class VertxScheduler implements BusScheduler {
    /** Vert.x shares pools by name, also between buses, so each name gets a number. */
    private static final AtomicLong poolNumbers = new AtomicLong();

    private final VertxInternal vertx;
    private final boolean owned;
    private final EventLoop timers;
    private final Set<Workers> pools = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Closeable closeHook;
    private volatile boolean closed;

    private VertxScheduler(Vertx vertx, boolean owned) {
        this.vertx = (VertxInternal) vertx;
        this.owned = owned;
        timers = this.vertx.nettyEventLoopGroup().next();
    }

    static VertxScheduler borrowing(Vertx vertx) {
        return new VertxScheduler(vertx, false);
    }

    static VertxScheduler owning() {
        FileSystemOptions noCacheFolder = new FileSystemOptions().setClassPathResolvingEnabled(false);
        return new VertxScheduler(Vertx.vertx(new VertxOptions().setFileSystemOptions(noCacheFolder)), true);
    }

    /** Makes Vert.x wait for the action before it stops its event loops. */
    void beforeVertxCloses(Supplier<CompletionStage<Void>> action) {
        Closeable hook = done -> Stages.whenDone(action.get(), error -> done.succeed());
        if (!vertx.closeFuture().add(hook)) {
            throw new IllegalStateException("The Vertx instance is closed");
        }
        closeHook = hook;
    }

    void close() {
        closed = true;
        pools.forEach(Workers::close);
        if (closeHook != null) {
            vertx.removeCloseHook(closeHook);
        }
        if (owned) {
            vertx.close();
        }
    }

    @Override
    public Clock clock() {
        return Clock.systemUTC();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        Runnable unlessClosed = () -> {
            if (!closed) {
                task.run();
            }
        };
        try {
            Future<?> timer = timers.schedule(unlessClosed, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
            return () -> timer.cancel(false);
        } catch (RejectedExecutionException vertxClosed) {
            return () -> {};
        }
    }

    @Override
    public Workers workers(String name, int threads) {
        String unique = "domainbus-" + Text.line(name) + "-" + poolNumbers.incrementAndGet();
        Workers pool = new Pool(vertx.createSharedWorkerPool(unique, threads, Long.MAX_VALUE, TimeUnit.NANOSECONDS));
        pools.add(pool);
        if (closed) {
            pool.close();
        }
        return pool;
    }

    @Override
    public Executor loop() {
        ContextInternal current = (ContextInternal) Vertx.currentContext();
        Context context = current != null && current.isDeployment() ? current.unwrap() : vertx.createEventLoopContext();
        return task -> context.runOnContext(nothing -> task.run());
    }

    @Override
    public boolean mayBlock() {
        return !Context.isOnEventLoopThread();
    }

    @Override
    public boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException {
        try {
            future.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException | TimeoutException ended) {
            return future.isDone();
        }
    }

    private final class Pool implements Workers {
        private final CloseableResource<WorkerPool> handle;
        private final Executor threads;

        Pool(CloseableResource<WorkerPool> handle) {
            this.handle = handle;
            threads = handle.get().executor();
        }

        @Override
        public void execute(Runnable task) {
            threads.execute(task);
        }

        @Override
        public void close() {
            if (pools.remove(this)) {
                handle.shutdown(Duration.ZERO);
            }
        }
    }
}
