package io.domainbus.jdbc;

import io.domainbus.support.CleanThreads;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Background threads. They keep no JVM alive, since all that they work on is in the database. */
final class Daemons {
    private Daemons() {}

    static Thread thread(String name, Runnable task) {
        return thread(new CleanThreads(), name, task);
    }

    private static Thread thread(CleanThreads threads, String name, Runnable task) {
        Thread thread = threads.newThread("domainbus-" + name, task);
        thread.setDaemon(true);
        return thread;
    }

    /** Returns a pool whose threads start on demand and end when nothing is scheduled. */
    static ScheduledExecutorService pool(String name, int threads) {
        CleanThreads factory = new CleanThreads();
        ScheduledThreadPoolExecutor pool =
                new ScheduledThreadPoolExecutor(threads, task -> thread(factory, name, task));
        pool.setKeepAliveTime(1, TimeUnit.SECONDS);
        pool.allowCoreThreadTimeOut(true);
        pool.setRemoveOnCancelPolicy(true);
        return pool;
    }
}
