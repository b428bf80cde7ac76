package io.domainbus.testkit;

import io.domainbus.AsyncEventHandler;
import io.domainbus.BatchHandler;
import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventHandler;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.Health;
import io.domainbus.InlineHandlerException;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.Feed;
import io.domainbus.spi.Feedable;
import io.domainbus.spi.Operable;
import io.domainbus.spi.Probe;
import io.domainbus.spi.Source;
import io.domainbus.spi.TwoStepPublisher;
import io.domainbus.support.Checks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The real engine with no threads and virtual time. Handlers, and all that they publish in turn, have run when a call
 * returns; what waits for time waits for {@link #advance}. A call that would block, such as {@code publish} into a full
 * buffer or {@code close}, lets virtual time pass instead.
 *
 * <p>Any thread may call it, and handlers run on the caller's. Calls are served one at a time, so a handler must not
 * wait for another thread's call: that call fails after 30 s. Reads never wait.
 */
public final class TestEventBus implements EventBus, TwoStepPublisher, Feedable, Operable {
    private final Faults faults = new Faults();
    private final Journal journal = new Journal();
    private final ManualScheduler scheduler;
    private final JdkEventBus engine;

    private TestEventBus(Builder builder) {
        scheduler = new ManualScheduler(builder.start);
        engine = builder.engine
                .apply(JdkEventBus.builder())
                .scheduler(scheduler)
                .interceptor(faults)
                .observer(journal)
                .observer(faults)
                .build();
    }

    /** Returns a bus with the real one's defaults, whose clock starts at the present time. */
    public static TestEventBus create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Returns the accepted events in the order they were accepted, handlers' follow-ups included. */
    public List<DomainEvent> published() {
        return scheduler.read(journal::events);
    }

    /** Returns the accepted events of a type or its subtypes. */
    public <E extends DomainEvent> List<E> published(Class<E> type) {
        return published().stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Forgets the events published so far, such as those of a test's set-up. */
    public void clearPublished() {
        scheduler.advance(Duration.ZERO);
        journal.clear();
    }

    /**
     * Lets virtual time pass, and runs each retry, timeout, redrive and timer at its own instant. Inside a blocking
     * handler it stands for a slow call: other work goes on, and an attempt timeout interrupts the handler.
     *
     * <p>Handlers that are in this method at once share one stack, so they return in reverse order, and an interrupt
     * reaches the innermost. To overlap slow calls, use async handlers and {@link #scheduler()}. A handler that is in
     * here is sampled four times a virtual second, so let it take hours and not years.
     */
    public void advance(Duration time) {
        scheduler.advance(time);
    }

    /** Returns the virtual clock, in UTC. */
    public Clock clock() {
        return scheduler.clock();
    }

    /** Returns every failed attempt so far, in order. {@link EventBusExtension} then counts them as noticed. */
    public List<HandlerFailure> failures() {
        List<HandlerFailure> failures = scheduler.read(faults::history);
        faults.noticeIf(failure -> true);
        return failures;
    }

    /**
     * Fails a subscription's attempts, without calling its handler, until the result is closed.
     *
     * @throws IllegalArgumentException if no subscription has that name
     */
    public Registration fail(String subscription) {
        return fail(subscription, onDemand(subscription));
    }

    /** As {@link #fail(String)}, with the given error. */
    public Registration fail(String subscription, Exception error) {
        return inject(subscription, Long.MAX_VALUE, error);
    }

    /** As {@link #fail(String)}, for the subscription's next attempts only, whichever events they are for. */
    public void failNext(String subscription, int attempts) {
        failNext(subscription, attempts, onDemand(subscription));
    }

    /** As {@link #failNext(String, int)}, with the given error. */
    public void failNext(String subscription, int attempts, Exception error) {
        inject(subscription, Checks.atLeast(1, attempts, "attempts"), error);
    }

    /**
     * Delivers an event again to all of its subscriptions, as an outbox or a broker may. {@link #published()} does not
     * list it again, but does list what handlers publish in return.
     */
    public void redeliver(DomainEvent event) {
        publishing(() -> journal.leavingOut(event, () -> engine.publish(event)));
    }

    @Override
    public void publish(DomainEvent event) {
        publishing(() -> engine.publish(event));
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        publishing(() -> engine.publishAll(events));
    }

    @Override
    public void publishInline(List<? extends DomainEvent> events) {
        publishing(() -> engine.publishInline(events));
    }

    @Override
    public void publishQueued(List<? extends DomainEvent> events) {
        publishing(() -> engine.publishQueued(events));
    }

    @Override
    public CompletionStage<Void> publishAsync(DomainEvent event) {
        return publishingAsync(() -> engine.publishAsync(event));
    }

    @Override
    public CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> events) {
        return publishingAsync(() -> engine.publishAllAsync(events));
    }

    @Override
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
        return publishingAsync(() -> engine.publishAndSettle(events));
    }

    @Override
    public <E extends DomainEvent> Subscription subscribe(
            Class<E> type, SubscriptionOptions options, EventHandler<? super E> handler) {
        return open(() -> engine.subscribe(type, options, handler));
    }

    @Override
    public <E extends DomainEvent> Subscription subscribeAsync(
            Class<E> type, SubscriptionOptions options, AsyncEventHandler<? super E> handler) {
        return open(() -> engine.subscribeAsync(type, options, handler));
    }

    @Override
    public <E extends DomainEvent> Subscription subscribeBatch(
            Class<E> type, SubscriptionOptions options, BatchHandler<E> handler) {
        return open(() -> engine.subscribeBatch(type, options, handler));
    }

    @Override
    public Subscription register(Object subscriber, UnaryOperator<SubscriptionOptions> adjust) {
        return open(() -> engine.register(subscriber, adjust));
    }

    @Override
    public List<Subscription> subscriptions() {
        return scheduler.read(engine::subscriptions).stream().map(this::wrap).toList();
    }

    @Override
    public DeadLetters deadLetters() {
        return new TestDeadLetters(engine.deadLetters(), scheduler, faults);
    }

    @Override
    public Registration observe(BusObserver observer) {
        return scheduler.call(() -> engine.observe(observer));
    }

    @Override
    public Feed attachFeed(Source source) {
        return engine.attachFeed(new SourceOnTurn(source, scheduler));
    }

    @Override
    public Health health() {
        return scheduler.call(engine::health);
    }

    @Override
    public Registration watch(Probe probe) {
        return engine.watch(probe);
    }

    @Override
    public Optional<DurableSubscriptions> durableSubscriptions() {
        return engine.durableSubscriptions();
    }

    @Override
    public Registration pauseRedrives() {
        Registration pause = engine.pauseRedrives();
        return () -> scheduler.run(pause::close);
    }

    /** Returns the manual scheduler. What is handed to it runs by the end of the next call, or before the next read. */
    @Override
    public BusScheduler scheduler() {
        return scheduler;
    }

    @Override
    public CompletionStage<Void> whenIdle() {
        return scheduler.call(engine::whenIdle);
    }

    @Override
    public CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return scheduler.call(() -> engine.closeAsync(grace));
    }

    @Override
    public void close() {
        scheduler.run(engine::close);
    }

    List<HandlerFailure> unnoticedFailures() {
        return scheduler.read(faults::unnoticed);
    }

    private void publishing(Runnable call) {
        try {
            scheduler.run(call);
        } catch (InlineHandlerException failure) {
            faults.toldPublisher(failure);
            throw failure;
        }
    }

    private CompletionStage<Void> publishingAsync(Supplier<CompletionStage<Void>> call) {
        CompletionStage<Void> stage = scheduler.call(call);
        stage.whenComplete((result, error) -> faults.toldPublisher(error));
        return stage;
    }

    private Subscription open(Supplier<Subscription> call) {
        return wrap(scheduler.call(call));
    }

    private Subscription wrap(Subscription subscription) {
        return new TestSubscription(subscription, scheduler, faults);
    }

    private Registration inject(String subscription, long attempts, Exception error) {
        List<String> names = subscriptions().stream().map(Subscription::name).toList();
        if (!names.contains(Checks.notNull(subscription, "subscription"))) {
            throw new IllegalArgumentException("No subscription is named '" + subscription + "'; the bus has " + names);
        }
        return faults.inject(subscription, attempts, Checks.notNull(error, "error"));
    }

    private static Exception onDemand(String subscription) {
        return new EventBusException("The test made '" + subscription + "' fail");
    }

    /** The settings of a real bus that do not concern threads, with its defaults. Not thread-safe. */
    public static final class Builder {
        private UnaryOperator<JdkEventBus.Builder> engine = UnaryOperator.identity();
        private Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        private Builder() {}

        /** Sets what the virtual clock reads at first. Default: the present time. */
        public Builder startAt(Instant time) {
            start = Checks.notNull(time, "time");
            return this;
        }

        public Builder buffer(BufferPolicy policy) {
            return with(real -> real.buffer(policy));
        }

        public Builder retry(RetryPolicy policy) {
            return with(real -> real.retry(policy));
        }

        public Builder deadLetters(DeadLetterQueue queue) {
            return with(real -> real.deadLetters(queue));
        }

        public Builder publishTimeout(Duration limit) {
            return with(real -> real.publishTimeout(limit));
        }

        public Builder observer(BusObserver observer) {
            return with(real -> real.observer(observer));
        }

        public Builder propagator(ContextPropagator propagator) {
            return with(real -> real.propagator(propagator));
        }

        public Builder headers(HeaderPropagator propagator) {
            return with(real -> real.headers(propagator));
        }

        /** Adds an interceptor. A failure that the test has asked for happens inside it, as the handler's would. */
        public Builder interceptor(HandlerInterceptor interceptor) {
            return with(real -> real.interceptor(interceptor));
        }

        public TestEventBus build() {
            return new TestEventBus(this);
        }

        /** Applies settings that are written for a real bus. Its scheduler stays the test's. */
        public Builder with(UnaryOperator<JdkEventBus.Builder> setting) {
            engine = engine.andThen(setting)::apply;
            return this;
        }
    }
}
