package io.domainbus.core.support;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One thread that runs tasks in order. A full heap must not end it, since the JDK's pool may then never start another. */
final class EventLoop implements Executor {
    private final ThreadPoolExecutor pool;

    EventLoop(ThreadFactory factory) {
        pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new Tasks(), factory);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(() -> {
            try {
                task.run();
            } catch (OutOfMemoryError full) {
                HeapSpikes.note(full);
            }
        });
    }

    void shutdown() {
        pool.shutdown();
    }

    private static final class Tasks extends LinkedTransferQueue<Runnable> {
        private static final long serialVersionUID = 1;

        @Override
        public Runnable take() throws InterruptedException {
            while (true) {
                try {
                    return super.take();
                } catch (OutOfMemoryError evenForWaiting) {
                    Thread.sleep(10);
                }
            }
        }
    }
}
