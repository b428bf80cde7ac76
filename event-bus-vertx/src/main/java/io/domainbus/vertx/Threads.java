package io.domainbus.vertx;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Where one subscription's work runs. Its pools are made on first use. */
final class Threads {
    private static final Duration AFTER_REJECTION = Duration.ofMillis(100);

    final Handler.Kind kind;
    private final Subscriber subscriber;
    /** An event loop or a supplied executor, which others need too. */
    private final @Nullable Executor shared;

    private final LazyPool handlerPool;
    private final LazyPool storePool;
    private volatile boolean closed;

    Threads(Subscriber subscriber, Handler.Kind kind) {
        this.subscriber = subscriber;
        this.kind = kind;
        Executor supplied = subscriber.engine.settings.executor();
        if (isLoop()) {
            shared = subscriber.engine.scheduler.loop();
        } else {
            shared = supplied == null ? null : task -> offTheCaller(supplied, task);
        }
        handlerPool = new LazyPool(subscriber.engine.scheduler, subscriber.name(), subscriber.options.concurrency());
        storePool = new LazyPool(subscriber.engine.scheduler, "store", 1);
    }

    boolean isLoop() {
        return kind == Handler.Kind.ASYNC;
    }

    boolean areShared() {
        return shared != null;
    }

    void runHandler(Runnable task) {
        run(shared != null ? shared : handlerPool, task);
    }

    /** Runs calls to a store, one at a time and in order, apart from the handlers so that neither holds up the other. */
    void runStore(Runnable task) {
        run(storePool, task);
    }

    private void run(Executor executor, Runnable task) {
        try {
            executor.execute(() -> subscriber.engine.caller().workFor(subscriber, task));
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            if (!closed) {
                subscriber.log.error("could not get a thread, and will try again", noThread);
                subscriber.engine.scheduler.schedule(AFTER_REJECTION, () -> run(executor, task));
            }
        }
    }

    /** An executor may run a task on the caller, which is a publisher or an event loop. The own pool takes that task. */
    private void offTheCaller(Executor supplied, Runnable task) {
        Caller caller = subscriber.engine.caller();
        caller.submitting = true;
        try {
            supplied.execute(() -> {
                if (subscriber.engine.caller().submitting) {
                    handlerPool.execute(task);
                } else {
                    task.run();
                }
            });
        } finally {
            caller.submitting = false;
        }
    }

    void close() {
        closed = true;
        handlerPool.close();
        storePool.close();
    }
}
