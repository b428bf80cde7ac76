package io.domainbus.core.support;

import io.domainbus.Registration;
import io.domainbus.support.CleanThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Threads and time from the JDK: a timer thread, an event loop for each processor, and pools, all started on demand. */
public final class JdkScheduler extends RealTimeScheduler {
    private static final ThreadLocal<Boolean> onLoop = ThreadLocal.withInitial(() -> false);

    private final CleanThreads threads = new CleanThreads();
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, loopThread("timers"));
    private final List<EventLoop> loops = IntStream.range(
                    0, Runtime.getRuntime().availableProcessors())
            .mapToObj(number -> new EventLoop(loopThread("loop-" + number)))
            .toList();
    private final AtomicInteger loopsTaken = new AtomicInteger();

    private final boolean daemons;

    /** Unless its threads are daemons, it keeps the JVM alive until it is closed. */
    public JdkScheduler(boolean daemons) {
        this.daemons = daemons;
        timers.setRemoveOnCancelPolicy(true);
        timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        timers.prestartCoreThread();
    }

    private Thread newThread(String name, Runnable task) {
        Thread thread = threads.newThread(name, task);
        thread.setDaemon(daemons);
        return thread;
    }

    private ThreadFactory loopThread(String name) {
        return loop -> newThread("domainbus-" + name, () -> {
            onLoop.set(true);
            loop.run();
        });
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        try {
            Future<?> timer =
                    timers.schedule(() -> runTimer(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
            return () -> timer.cancel(false);
        } catch (RejectedExecutionException closed) {
            return () -> {};
        }
    }

    @Override
    public Executor loop() {
        return loops.get(Math.floorMod(loopsTaken.getAndIncrement(), loops.size()));
    }

    @Override
    public boolean mayBlock() {
        return !onLoop.get();
    }

    @Override
    protected void startThread(Runnable task) {
        newThread("domainbus-worker", task).start();
    }

    @Override
    protected void release() {
        timers.shutdown();
        loops.forEach(EventLoop::shutdown);
    }
}
