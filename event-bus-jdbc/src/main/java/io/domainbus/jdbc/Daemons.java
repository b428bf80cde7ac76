package io.domainbus.jdbc;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Background threads. They keep no JVM alive, since all that they work on is in the database. */
final class Daemons {
    private Daemons() {}

    static Thread thread(String name, Runnable task) {
        Thread thread = new Thread(task, "domainbus-" + name);
        thread.setDaemon(true);
        return thread;
    }

    /** Returns a pool whose threads start on demand and end when nothing is scheduled. */
    static ScheduledExecutorService pool(String name, int threads) {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(threads, task -> thread(name, task));
        pool.setKeepAliveTime(1, TimeUnit.SECONDS);
        pool.allowCoreThreadTimeOut(true);
        pool.setRemoveOnCancelPolicy(true);
        return pool;
    }
}
