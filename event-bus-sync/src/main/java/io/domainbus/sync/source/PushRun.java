package io.domainbus.sync.source;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusScheduler;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.domainbus.sync.support.Watchdog;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a stream, asking for more items as they are written. It holds no thread: items are taken on the
 * publisher's. The subscription is cancelled once, unless the stream ended by itself.
 */
final class PushRun<R extends Reading, I> extends Run<R> implements Flow.Subscriber<I> {
    private static final Logger log = LoggerFactory.getLogger(PushRun.class);

    /** A publisher that ignores demand gets this much slack before it is reopened from the stored cursor. */
    private static final int UNWRITTEN_LIMIT = 1024;

    private final Reader.Push<R, I> reader;
    private final BusScheduler scheduler;
    private final Watchdog idleness;
    private final AtomicReference<Flow.@Nullable Subscription> subscription = new AtomicReference<>();
    private final AtomicInteger unwritten = new AtomicInteger();
    private volatile long lastActive;

    PushRun(Reader.Push<R, I> reader, Backend backend, Outlet<R> outlet) {
        super(backend, outlet);
        this.reader = reader;
        this.scheduler = backend.scheduler();
        this.idleness = new Watchdog(scheduler);
    }

    @Override
    void proceed() {
        requests.make(() -> {
            Flow.Publisher<? extends I> stream = Checks.notNull(reader.open().call(), "The opened stream");
            watchForSilence();
            if (isStopped()) {
                stream.subscribe(this); // only a subscription can release it
            } else {
                requests.signal(() -> stream.subscribe(this));
            }
        });
    }

    @Override
    void written(R step) {
        lastActive = scheduler.nanoTime();
        unwritten.decrementAndGet();
        int regained = readAhead.regain(step.size());
        requests.signal(() -> {
            Flow.Subscription open = subscription.get();
            if (open != null && regained > 0) {
                open.request(regained);
            }
        });
    }

    boolean reconnects() {
        return reader.reconnects();
    }

    /** Returns whether the stream is subscribed to, and promises no heartbeats. */
    boolean isOpenWithoutHeartbeats() {
        return subscription.get() != null && reader.idleLimit() == null;
    }

    @Override
    void release() {
        idleness.close();
        Flow.Subscription open = subscription.getAndSet(null);
        try {
            if (open != null) {
                open.cancel();
            }
        } catch (RuntimeException error) {
            log.warn("A stream failed to cancel: {}", Failures.stackTrace(error));
        }
    }

    @Override
    public void onSubscribe(Flow.Subscription offered) {
        if (!subscription.compareAndSet(null, requireNonNull(offered))) {
            offered.cancel();
        } else if (isStopped()) {
            release();
        } else {
            offered.request(ReadAhead.LEAST);
        }
    }

    @Override
    public void onNext(I item) {
        if (isStopped()) {
            return;
        }
        try {
            if (unwritten.incrementAndGet() > UNWRITTEN_LIMIT) {
                throw new IllegalStateException(
                        "The stream ignores demand: it is " + UNWRITTEN_LIMIT + " batches ahead of the store");
            }
            emit(reader.reading().apply(item));
        } catch (Throwable error) {
            fail(error);
        }
    }

    @Override
    public void onError(Throwable error) {
        subscription.set(null);
        fail(Objects.requireNonNullElseGet(error, () -> new NullPointerException("The stream failed with null")));
    }

    @Override
    public void onComplete() {

        subscription.set(null);
        if (stop()) {
            outlet.hungUp(this);
        }
    }

    /** A stream that is held back by the writer is not silent. */
    private void watchForSilence() {
        Duration limit = reader.idleLimit();
        if (limit != null) {
            lastActive = scheduler.nanoTime();
            idleness.watch(
                    limit,
                    () -> unwritten.get() > 0 ? scheduler.nanoTime() : lastActive,
                    () -> fail(new TimeoutException("The stream has been silent for " + limit)));
        }
    }
}
