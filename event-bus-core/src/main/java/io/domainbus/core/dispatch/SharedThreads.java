package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the subscriptions of one bus share: the supplied executor, if any, and the knowledge of whom a thread works for. */
public final class SharedThreads {
    @SuppressWarnings("ThreadLocalUsage") // a handler of one bus is an outsider to another
    private final ThreadLocal<@Nullable Dispatcher> employer = new ThreadLocal<>();

    private final @Nullable Executor supplied;
    private final Workers submitter;

    public SharedThreads(BusScheduler scheduler, @Nullable Executor supplied) {
        this.supplied = supplied;
        submitter = scheduler.workers("submitter", 1);
    }

    /** Returns the subscription whose task the calling thread is running, if any. */
    public @Nullable Dispatcher employer() {
        return employer.get();
    }

    public void close() {
        submitter.close();
    }

    void workFor(Dispatcher dispatcher, Runnable task) {
        Dispatcher outer = employer.get();
        employer.set(dispatcher);
        try {
            task.run();
        } finally {
            employer.set(outer);
        }
    }

    boolean hasSupplied() {
        return supplied != null;
    }

    /**
     * Hands a task to the supplied executor. A thread of the bus does that, since a thread that the executor starts would
     * inherit from a publisher. A task that the executor runs on its caller goes to the fallback instead.
     */
    void submit(Runnable task, Executor fallback, Consumer<Throwable> onRefusal) {
        submitter.execute(() -> {
            AtomicReference<@Nullable Thread> submitting = new AtomicReference<>(Thread.currentThread());
            try {
                requireNonNull(supplied).execute(() -> {
                    if (submitting.get() == Thread.currentThread()) {
                        fallback.execute(task);
                    } else {
                        task.run();
                    }
                });
            } catch (RuntimeException | OutOfMemoryError noThread) {
                onRefusal.accept(noThread);
            } finally {
                submitting.set(null);
            }
        });
    }
}
