package io.domainbus.vertx;

import io.vertx.core.Context;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on a worker verticle's context, and once that is undeployed on a thread of the bus. The verticle's own pool
 * ends with it, and drops the tasks that wait there, so they are kept here until they start.
 */
final class WorkerVerticle implements Executor {
    private final Context context;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Executor successor;

    private WorkerVerticle(Context context) {
        this.context = context;
    }

    /** Called on the context. Each verticle has one for each key. */
    static Executor of(Context context, Object key, Supplier<Executor> successor) {
        WorkerVerticle known = context.get(key);
        if (known != null) {
            return known;
        }
        WorkerVerticle verticle = new WorkerVerticle(context);
        context.put(key, verticle);
        new Anchor().deploy(context.owner(), stopped -> {
            verticle.handOverTo(successor.get());
            stopped.run();
        });
        return verticle;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        Executor next = successor;
        if (next == null) {
            context.runOnContext(nothing -> runNext());
        } else {
            next.execute(this::runNext);
        }
    }

    private void handOverTo(Executor next) {
        successor = next;
        tasks.forEach(waiting -> next.execute(this::runNext));
    }

    private void runNext() {
        Runnable task = tasks.poll();
        if (task != null) {
            task.run();
        }
    }
}
