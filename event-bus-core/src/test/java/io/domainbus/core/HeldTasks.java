package io.domainbus.core;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A scheduler with no threads and no time: a task waits until one of a {@link Race}'s threads runs it. */
final class HeldTasks implements BusScheduler {
    private record Task(String pool, Runnable work) {}

    private final List<Task> tasks = new ArrayList<>();

    /** Runs a pool's oldest task, if it has one. */
    void run(String pool) {
        Task task = take(pool);
        if (task != null) {
            task.work.run();
        }
    }

    /** Runs what has been asked for, and so wakes nobody whom the bus forgot. */
    void runAll() {
        while (!tasks.isEmpty()) {
            tasks.remove(0).work.run();
        }
    }

    /** Never runs the tasks that wait now. */
    void forgetAll() {
        tasks.clear();
    }

    private synchronized Task take(String pool) {
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i).pool.equals(pool)) {
                return tasks.remove(i);
            }
        }
        return null;
    }

    private synchronized void add(String pool, Runnable work) {
        tasks.add(new Task(pool, work));
    }

    @Override
    public Workers workers(String name, int threads) {
        return new Workers() {
            @Override
            public void execute(Runnable task) {
                add(name, task);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Executor loop() {
        return workers("loop", 1);
    }

    @Override
    public Clock clock() {
        return Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    }

    @Override
    public long nanoTime() {
        return 0;
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        return () -> {};
    }

    @Override
    public boolean mayBlock() {
        return true;
    }

    @Override
    public boolean await(CompletableFuture<?> future, Duration limit) {
        throw new AssertionError("No thread of a race may wait");
    }
}
