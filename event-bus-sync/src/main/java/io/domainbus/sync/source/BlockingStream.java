package io.domainbus.sync.source;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A blocking loop as a stream for one subscriber. The loop has a thread of its own, which waits in {@link #emit} while
 * there is no demand. Cancelling interrupts it and closes its resources, which are also closed when it ends.
 */
public final class BlockingStream<I> implements Flow.Publisher<I>, Flow.Subscription {
    private static final Logger log = LoggerFactory.getLogger(BlockingStream.class);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Emits items until it returns or throws. */
    public interface Loop<I> {
        void run(BlockingStream<I> stream) throws Exception;
    }

    private final BusScheduler scheduler;
    private final BusScheduler.Workers thread;
    private final Loop<I> loop;

    /** Keeps apart the items of a client library that calls back on several threads. */
    private final Object emitting = new Object();

    private volatile Flow.@Nullable Subscriber<? super I> subscriber;

    @GuardedBy("this")
    private final List<AutoCloseable> resources = new ArrayList<>();

    @GuardedBy("this")
    private CompletableFuture<Void> change = new CompletableFuture<>();

    @GuardedBy("this")
    private long demand;

    @GuardedBy("this")
    private boolean over;

    BlockingStream(BusScheduler scheduler, BusScheduler.Workers thread, Loop<I> loop) {
        this.scheduler = scheduler;
        this.thread = thread;
        this.loop = loop;
    }

    /** Hands an item over once it is wanted, or throws if the stream is over. */
    public void emit(I item) throws InterruptedException {
        for (var wait = takeDemand(); wait != null; wait = takeDemand()) {
            scheduler.await(wait, PATIENCE);
        }
        synchronized (emitting) {
            requireNonNull(subscriber).onNext(item);
        }
    }

    /** Closes the resource when the stream is over, which may be now. */
    public void closeAtEnd(AutoCloseable resource) {
        synchronized (this) {
            if (!over) {
                resources.add(resource);
                return;
            }
        }
        close(resource);
    }

    @Override
    public void subscribe(Flow.Subscriber<? super I> only) {
        subscriber = only;
        only.onSubscribe(this);
        try {
            thread.execute(() -> run(only));
        } catch (RejectedExecutionException closed) {
            only.onError(closed);
        }
    }

    @Override
    public synchronized void request(long items) {
        demand += items;
        change.complete(null);
    }

    @Override
    public void cancel() {
        thread.close();
        end();
    }

    private void run(Flow.Subscriber<? super I> only) {
        Runnable outcome = only::onComplete;
        try {
            loop.run(this);
        } catch (Throwable error) {
            outcome = () -> only.onError(error);
        }
        end();
        outcome.run();
        thread.close();
    }

    /** Returns null if an item may be emitted, and else what to wait for. */
    private synchronized @Nullable CompletableFuture<Void> takeDemand() throws InterruptedException {
        if (over) {
            throw new InterruptedException("The stream is over");
        }
        if (demand > 0) {
            demand--;
            return null;
        }
        if (change.isDone()) {
            change = new CompletableFuture<>();
        }
        return change;
    }

    private void end() {
        List<AutoCloseable> held;
        synchronized (this) {
            over = true;
            change.complete(null);
            held = new ArrayList<>(resources);
            resources.clear();
        }
        Collections.reverse(held);
        held.forEach(BlockingStream::close);
    }

    private static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception error) {
            log.warn("A live source's resource failed to close: {}", Failures.stackTrace(error));
        }
    }
}
