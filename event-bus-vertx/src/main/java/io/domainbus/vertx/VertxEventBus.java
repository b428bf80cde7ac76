package io.domainbus.vertx;

import io.domainbus.AsyncEventHandler;
import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.EventNames;
import io.domainbus.Feed;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.support.Checks;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The event bus on Vert.x, which supplies its event loops, worker pools and timers. */
public final class VertxEventBus implements EventBus {
    private final Engine engine;
    private final Publisher publisher;
    private final Shutdown shutdown;

    private VertxEventBus(Settings settings, Runnable releaseThreads) {
        engine = new Engine(settings);
        publisher = new Publisher(engine);
        shutdown = new Shutdown(
                "The bus",
                engine,
                engine::drain,
                () -> engine.end().whenComplete((report, error) -> releaseThreads.run()));
    }

    /** Returns a bus with the default settings, on a {@code Vertx} that it closes when it closes. */
    public static VertxEventBus create() {
        return builder().build();
    }

    /** Returns a bus with the default settings, on the caller's {@code Vertx}; see {@link Builder#vertx}. */
    public static VertxEventBus create(Vertx vertx) {
        return builder().vertx(vertx).build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public void publish(DomainEvent event) {
        publisher.publish(event);
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        publisher.publishAll(events);
    }

    @Override
    public CompletionStage<Void> publishAsync(DomainEvent event) {
        return publisher.publishAsync(event);
    }

    @Override
    public CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> events) {
        return publisher.publishAllAsync(events);
    }

    @Override
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
        return publisher.publishAndSettle(events, new Settlement(false));
    }

    @Override
    public <E extends DomainEvent> Subscription subscribe(
            Class<E> type, SubscriptionOptions options, EventHandler<? super E> handler) {
        return open(EventNames.of(Checks.notNull(type, "type")), options, Handler.blocking(type, handler));
    }

    @Override
    public <E extends DomainEvent> Subscription subscribeAsync(
            Class<E> type, SubscriptionOptions options, AsyncEventHandler<? super E> handler) {
        return open(EventNames.of(Checks.notNull(type, "type")), options, Handler.async(type, handler));
    }

    @Override
    public Subscription register(Object subscriber, UnaryOperator<SubscriptionOptions> adjust) {
        AnnotatedSubscriber annotated = AnnotatedSubscriber.of(subscriber, adjust);
        return open(annotated.defaultName(), annotated.options(), annotated.handler());
    }

    Subscription open(String defaultName, SubscriptionOptions options, Handler handler) {
        return engine.subscribers.open(defaultName, Checks.notNull(options, "options"), handler);
    }

    @Override
    public List<Subscription> subscriptions() {
        return List.copyOf(engine.subscribers.all());
    }

    @Override
    public Optional<Subscription> subscription(String name) {
        return Optional.ofNullable(engine.subscribers.named(Checks.notNull(name, "name")));
    }

    @Override
    public DeadLetters deadLetters() {
        return engine.settings.deadLetters();
    }

    @Override
    public Registration observe(BusObserver observer) {
        return engine.subscribers.observe(Checks.notNull(observer, "observer"));
    }

    @Override
    public Feed attachFeed() {
        return engine.feeds.attach(events -> publisher.publishAndSettle(events, new Settlement(true)));
    }

    @Override
    public BusScheduler scheduler() {
        return engine.scheduler;
    }

    @Override
    public CompletionStage<Void> whenIdle() {
        return engine.replies.to(engine.subscribers.whenIdle());
    }

    @Override
    public CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return shutdown.closeAsync(grace);
    }

    @Override
    public void close() {
        shutdown.close();
    }

    /** Collects a bus's settings. Not thread-safe. */
    public static final class Builder {
        private @Nullable Vertx vertx;
        private @Nullable BusScheduler scheduler;
        private @Nullable Executor executor;
        private BufferPolicy buffer = BufferPolicy.bounded(1024);
        private RetryPolicy retry = RetryPolicy.defaults();
        private @Nullable DeadLetterQueue deadLetters;
        private Duration publishTimeout = Duration.ofSeconds(30);
        private final List<BusObserver> observers = new ArrayList<>();
        private final List<ContextPropagator> propagators = new ArrayList<>();
        private @Nullable FaultInjector faultInjector;
        private @Nullable Consumer<DomainEvent> acceptanceListener;

        private Builder() {}

        /**
         * Borrows a {@code Vertx}, which stays open when the bus closes. Closing it first closes the bus, with the
         * default grace. Default: the bus makes its own.
         */
        public Builder vertx(Vertx vertx) {
            this.vertx = Checks.notNull(vertx, "vertx");
            return this;
        }

        /** Takes threads and time from a scheduler instead of Vert.x, as the test bus does. */
        public Builder scheduler(BusScheduler scheduler) {
            this.scheduler = Checks.notNull(scheduler, "scheduler");
            return this;
        }

        /**
         * Runs blocking handlers on this executor, such as one of virtual threads, which the bus never closes.
         * Subscriptions are then only as isolated as it has threads. A task that it runs on the calling thread
         * moves to a worker pool. Default: a worker pool for each subscription.
         */
        public Builder executor(Executor executor) {
            this.executor = Checks.notNull(executor, "executor");
            return this;
        }

        /** Sets the buffer of subscriptions that name none. Default: {@code bounded(1024)}. */
        public Builder buffer(BufferPolicy policy) {
            this.buffer = Checks.notNull(policy, "buffer policy");
            return this;
        }

        /** Sets the retries of subscriptions that name none. Default: {@link RetryPolicy#defaults()}. */
        public Builder retry(RetryPolicy policy) {
            this.retry = Checks.notNull(policy, "retry policy");
            return this;
        }

        /** Default: {@link DeadLetterQueue#inMemory()}. */
        public Builder deadLetters(DeadLetterQueue queue) {
            this.deadLetters = Checks.notNull(queue, "queue");
            return this;
        }

        /** Sets how long a call waits for room in a bounded buffer; zero refuses at once. Default: 30 s. */
        public Builder publishTimeout(Duration limit) {
            this.publishTimeout = Checks.notNegative(limit, "publishTimeout");
            return this;
        }

        /** Adds an observer. */
        public Builder observer(BusObserver observer) {
            observers.add(Checks.notNull(observer, "observer"));
            return this;
        }

        /** Adds a propagator. */
        public Builder propagator(ContextPropagator propagator) {
            propagators.add(Checks.notNull(propagator, "propagator"));
            return this;
        }

        /** Lets a test fail attempts at will. Default: none. */
        public Builder faultInjector(FaultInjector injector) {
            this.faultInjector = Checks.notNull(injector, "injector");
            return this;
        }

        /**
         * Lets a test hear of each accepted event, routed or not, on the thread that accepted it. The listener must not
         * throw, and turns the allocation-free path off. Default: none.
         */
        public Builder acceptanceListener(Consumer<DomainEvent> listener) {
            this.acceptanceListener = Checks.notNull(listener, "listener");
            return this;
        }

        /**
         * Returns the bus, which must be closed: its threads keep the JVM alive, so that no event is lost at exit.
         *
         * @throws IllegalArgumentException if both a {@code Vertx} and a scheduler were given
         */
        public VertxEventBus build() {
            if (scheduler != null && vertx != null) {
                throw new IllegalArgumentException("A scheduler replaces Vert.x, so give the bus one or the other");
            }
            if (scheduler != null) {
                return new VertxEventBus(settings(scheduler), () -> {});
            }
            VertxScheduler threads = vertx != null ? VertxScheduler.borrowing(vertx) : VertxScheduler.owning();
            VertxEventBus bus = new VertxEventBus(settings(threads), threads::close);
            threads.beforeVertxCloses(bus.shutdown::start);
            return bus;
        }

        private Settings settings(BusScheduler threads) {
            DeadLetterQueue queue = deadLetters != null ? deadLetters : DeadLetterQueue.inMemory();
            return new Settings(
                    threads,
                    executor,
                    buffer,
                    retry,
                    queue,
                    publishTimeout,
                    List.copyOf(observers),
                    List.copyOf(propagators),
                    faultInjector,
                    acceptanceListener);
        }
    }
}
