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
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Threads and time from Vert.x. It uses the interface that Vert.x offers its own modules, because the public one ties
 * timers and pools to whichever verticle happens to call, and runs blocking work in that caller's context.
 */
final class VertxScheduler implements BusScheduler {
    private static final Logger log = LoggerFactory.getLogger(VertxEventBus.class);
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
            try {
                if (!closed) {
                    task.run();
                }
            } catch (RuntimeException | Error failure) {
                log.error("A timer's task failed", failure);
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
        private final AtomicInteger tasks = new AtomicInteger();
        private volatile int started = Integer.MAX_VALUE;

        Pool(CloseableResource<WorkerPool> handle) {
            this.handle = handle;
            threads = handle.get().executor();
            if (threads instanceof ThreadPoolExecutor fixed) {
                started = 1;
                fixed.setCorePoolSize(1);
            }
        }

        @Override
        public void execute(Runnable task) {
            int needed = tasks.incrementAndGet();
            if (needed > started) {
                grow((ThreadPoolExecutor) threads, needed);
            }
            threads.execute(() -> {
                try {
                    task.run();
                } finally {
                    tasks.decrementAndGet();
                }
            });
        }

        /** Left alone, a fixed pool starts a thread for each task until it is full, even if others are idle. */
        private synchronized void grow(ThreadPoolExecutor fixed, int needed) {
            int size = Math.max(started, needed);
            fixed.setCorePoolSize(Math.min(size, fixed.getMaximumPoolSize()));
            started = size;
        }

        @Override
        public void close() {
            if (pools.remove(this)) {
                handle.shutdown(Duration.ZERO);
            }
        }
    }
}
