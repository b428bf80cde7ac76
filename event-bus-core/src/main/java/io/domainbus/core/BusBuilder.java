package io.domainbus.core;

import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBus;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every bus has. Not thread-safe.
 *
 * @param <B> the builder itself
 */
public abstract class BusBuilder<B extends BusBuilder<B>> {
    @Nullable
    Executor executor;

    BufferPolicy buffer = BufferPolicy.bounded(1024);
    RetryPolicy retry = RetryPolicy.defaults();
    Supplier<DeadLetterQueue> deadLetters = DeadLetterQueue::inMemory;
    Duration publishTimeout = Duration.ofSeconds(30);
    Duration unwellAfter = Duration.ofSeconds(30);
    final List<BusObserver> observers = new ArrayList<>();
    final List<HandlerInterceptor> interceptors = new ArrayList<>();
    final List<ContextPropagator> contexts = new ArrayList<>();
    final List<HeaderPropagator> headers = new ArrayList<>();
    private @Nullable BusScheduler scheduler;

    protected BusBuilder() {}

    /** Sets the buffer of subscriptions that name none. Default: {@code bounded(1024)}. */
    public B buffer(BufferPolicy policy) {
        buffer = Checks.notNull(policy, "buffer policy");
        return self();
    }

    /** Sets the retries of subscriptions that name none. Default: {@link RetryPolicy#defaults()}. */
    public B retry(RetryPolicy policy) {
        retry = Checks.notNull(policy, "retry policy");
        return self();
    }

    /** Default: {@link DeadLetterQueue#inMemory()}. */
    public B deadLetters(DeadLetterQueue queue) {
        Checks.notNull(queue, "queue");
        deadLetters = () -> queue;
        return self();
    }

    /** Sets how long a call waits for room in a bounded buffer; zero refuses at once. Default: 30 s. */
    public B publishTimeout(Duration limit) {
        publishTimeout = Checks.notNegative(limit, "publishTimeout");
        return self();
    }

    /** Sets how long a call may run, an event wait or a source fail before {@link EventBus#health()} objects. Default: 30 s. */
    public B unwellAfter(Duration limit) {
        unwellAfter = Checks.positive(limit, "unwellAfter");
        return self();
    }

    /** Adds an observer. */
    public B observer(BusObserver observer) {
        observers.add(Checks.notNull(observer, "observer"));
        return self();
    }

    /** Adds an interceptor, inside those that were added before it. */
    public B interceptor(HandlerInterceptor interceptor) {
        interceptors.add(Checks.notNull(interceptor, "interceptor"));
        return self();
    }

    /** Adds a propagator of context that lives on the heap. */
    public B propagator(ContextPropagator propagator) {
        contexts.add(Checks.notNull(propagator, "propagator"));
        return self();
    }

    /** Adds a propagator of text that stays with an event, also as a dead letter. */
    public B headers(HeaderPropagator propagator) {
        headers.add(Checks.notNull(propagator, "propagator"));
        return self();
    }

    /**
     * Runs blocking handlers on this executor, such as one of virtual threads, which the bus never closes.
     * Subscriptions are then only as isolated as it has threads. A task that it runs on the calling thread moves to a
     * worker pool. Default: the bus's own pool, which grows as needed.
     */
    public B executor(Executor executor) {
        this.executor = Checks.notNull(executor, "executor");
        return self();
    }

    /** Takes threads and time from a scheduler instead of the bus's own, as the test bus does. */
    public B scheduler(BusScheduler scheduler) {
        this.scheduler = Checks.notNull(scheduler, "scheduler");
        return self();
    }

    /** Returns the bus, which must be closed: its threads keep the JVM alive, so that no event is lost at exit. */
    public abstract EventBus build();

    protected final @Nullable BusScheduler suppliedScheduler() {
        return scheduler;
    }

    @SuppressWarnings("unchecked")
    private B self() {
        return (B) this;
    }
}
