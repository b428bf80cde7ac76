package io.domainbus.core;

import io.domainbus.AsyncEventHandler;
import io.domainbus.BatchHandler;
import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.HandlerInterceptor;
import io.domainbus.Health;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.Undelivered;
import io.domainbus.core.annotation.AnnotatedSubscriber;
import io.domainbus.core.annotation.AnnotatedSubscriber.Access;
import io.domainbus.core.deadletter.Leftovers;
import io.domainbus.core.dispatch.Setup;
import io.domainbus.core.dispatch.SharedThreads;
import io.domainbus.core.health.Monitor;
import io.domainbus.core.publish.Publisher;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.EventLog;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Propagation;
import io.domainbus.core.support.RealTimeScheduler;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.EventNames;
import io.domainbus.spi.Feed;
import io.domainbus.spi.Feedable;
import io.domainbus.spi.Operable;
import io.domainbus.spi.Probe;
import io.domainbus.spi.Source;
import io.domainbus.spi.TwoStepPublisher;
import io.domainbus.support.Checks;
import io.domainbus.support.Relaying;
import io.domainbus.support.Text;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** The engine as an {@link EventBus}. A subclass supplies only its threads and time, and lends its name to the logger. */
public abstract class EngineBus implements EventBus, TwoStepPublisher, Feedable, Operable {
    private final Environment environment;
    private final DeadLetterQueue letters;
    private final SharedThreads threads;
    private final Publisher publisher;
    private final Subscriptions subscriptions;
    private final Monitor monitor;
    private final Feeds feeds;
    private final Shutdown shutdown;

    private final BufferPolicy defaultBuffer;
    private final RetryPolicy defaultRetry;
    private final List<HandlerInterceptor> interceptors;
    private final Propagation propagation;

    /** The last argument is run once the bus has closed. */
    @SuppressWarnings("this-escape") // nothing calls back before the bus is used
    protected EngineBus(BusBuilder<?> settings, BusScheduler scheduler, Runnable releaseThreads) {
        defaultBuffer = settings.buffer;
        defaultRetry = settings.retry;
        interceptors = List.copyOf(settings.interceptors);
        letters = settings.deadLetters.get();
        propagation = new Propagation(settings.contexts, settings.headers, letters instanceof DurableDeadLetterQueue);

        environment = Environment.of(scheduler, LoggerFactory.getLogger(getClass()), settings.observers);
        threads = new SharedThreads(scheduler, settings.executor);
        publisher = new Publisher(environment, threads, propagation, settings.publishTimeout);
        subscriptions = new Subscriptions(environment.observers(), publisher.admission()::hasWaiters);
        monitor = new Monitor(scheduler, settings.unwellAfter, subscriptions::health, letters);
        feeds = new Feeds(environment, publisher, subscriptions, monitor);
        shutdown = new Shutdown(
                environment, environment.log(), publisher::isInHandler, this::drain, this::end, releaseThreads);
        if (scheduler
                instanceof RealTimeScheduler) { // on virtual time, a timer that never ends would make each day cost
            monitor.keepLooking();
        }
    }

    @Override
    public final void publish(DomainEvent event) {
        publisher.publish(event);
    }

    @Override
    public final void publishAll(List<? extends DomainEvent> events) {
        publisher.publishAll(events);
    }

    @Override
    public final void publishInline(List<? extends DomainEvent> events) {
        publisher.publishInline(events);
    }

    @Override
    public final void publishQueued(List<? extends DomainEvent> events) {
        publisher.publishQueued(events);
    }

    @Override
    public final CompletionStage<Void> publishAsync(DomainEvent event) {
        return publisher.publishAsync(event);
    }

    @Override
    public final CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> events) {
        return publisher.publishAllAsync(events);
    }

    @Override
    public final CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
        boolean relayed = Relaying.isUnderWay();
        if (relayed) {
            requireDurableLetters();
        }
        return publisher.publishAndSettle(events, relayed);
    }

    @Override
    public final <E extends DomainEvent> Subscription subscribe(
            Class<E> type, SubscriptionOptions options, EventHandler<? super E> handler) {
        return open(EventNames.of(Checks.notNull(type, "type")), options, Handler.blocking(type, handler));
    }

    @Override
    public final <E extends DomainEvent> Subscription subscribeAsync(
            Class<E> type, SubscriptionOptions options, AsyncEventHandler<? super E> handler) {
        return open(EventNames.of(Checks.notNull(type, "type")), options, Handler.async(type, handler));
    }

    @Override
    public final <E extends DomainEvent> Subscription subscribeBatch(
            Class<E> type, SubscriptionOptions options, BatchHandler<E> handler) {
        return open(EventNames.of(Checks.notNull(type, "type")), options, Handler.batch(type, handler));
    }

    @Override
    public final Subscription register(Object subscriber, UnaryOperator<SubscriptionOptions> adjust) {
        Access access = new Access(getClass().getModule(), this::tryToOpen);
        AnnotatedSubscriber annotated = AnnotatedSubscriber.of(subscriber, adjust, access);
        return open(annotated.defaultName(), annotated.options(), annotated.handler());
    }

    @Override
    public final List<Subscription> subscriptions() {
        return List.copyOf(subscriptions.all());
    }

    @Override
    public final Optional<Subscription> subscription(String name) {
        return Optional.ofNullable(subscriptions.named(Checks.notNull(name, "name")));
    }

    @Override
    public final DeadLetters deadLetters() {
        return letters;
    }

    @Override
    public final Health health() {
        return monitor.health();
    }

    @Override
    public final Registration watch(Probe probe) {
        return monitor.watch(Checks.notNull(probe, "probe"));
    }

    @Override
    public final Optional<DurableSubscriptions> durableSubscriptions() {
        return feeds.durableSubscriptions();
    }

    @Override
    public final Registration pauseRedrives() {
        return subscriptions.pauseRedrives();
    }

    @Override
    public final Registration observe(BusObserver observer) {
        return subscriptions.observe(Checks.notNull(observer, "observer"));
    }

    @Override
    public final Feed attachFeed(Source source) {
        requireDurableLetters();
        return feeds.attach(Checks.notNull(source, "source"));
    }

    @Override
    public final BusScheduler scheduler() {
        return environment.scheduler();
    }

    @Override
    public final CompletionStage<Void> whenIdle() {
        return environment.replies().to(subscriptions.whenIdle());
    }

    @Override
    public final CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return shutdown.closeAsync(grace);
    }

    @Override
    public final void close() {
        shutdown.close();
    }

    /** Closes as {@link #close()} does, but never waits. The action is run when the bus has closed. */
    protected final void closeThen(Runnable action) {
        Stages.whenDone(shutdown.start(), error -> action.run());
    }

    /**
     * Makes a subscriber's method callable, and returns whether it could. An adapter overrides this with the same line, so
     * that an application may open its packages to the adapter's module, which is the one that it requires.
     */
    protected boolean tryToOpen(Method method) {
        return method.trySetAccessible();
    }

    private void requireDurableLetters() {
        if (!(letters instanceof DurableDeadLetterQueue)) {
            throw new IllegalStateException(
                    "The bus has an in-memory dead-letter queue, so a failed event would be lost"
                            + " with the process: build it with a durable queue, as in"
                            + " builder().deadLetters(stores.deadLetters())");
        }
    }

    private Subscription open(String defaultName, SubscriptionOptions options, Handler handler) {
        if (Checks.notNull(options, "options").isInline() && handler.kind() != Handler.Kind.BLOCKING) {
            throw new IllegalArgumentException("Subscription '" + options.name().orElse(defaultName)
                    + "' cannot be inline: its handler returns a stage, which a publisher cannot wait for");
        }
        if (options.isInline() && handler.batching() != null) {
            throw new IllegalArgumentException("Subscription '" + options.name().orElse(defaultName)
                    + "' cannot be inline: its handler takes batches, and a publisher brings one event at a time");
        }
        if (options.name().isEmpty() && letters instanceof DurableDeadLetterQueue) {
            throw new IllegalArgumentException(
                    "The subscription for " + defaultName
                            + " needs an explicit name, since its dead letters are stored under it: use SubscriptionOptions.named");
        }
        SubscriptionOptions inEffect = options.isInline()
                ? options
                : options.buffer(options.buffer().orElse(defaultBuffer))
                        .retry(options.retry().orElse(defaultRetry));
        Handler served = handler.under(inEffect);
        // What failed in one process's cache is nothing for another process to redrive.
        boolean ownQueue = options.isOnEveryInstance() && letters instanceof DurableDeadLetterQueue;
        DeadLetterQueue queue = ownQueue ? DeadLetterQueue.inMemory() : letters;
        BusSubscription subscription = subscriptions.open(options.name().orElse(null), defaultName, name -> {
            EventLog log = environment.log().about("Subscription '" + Text.line(name) + "'");
            Setup setup = new Setup(inEffect.name(name), served, interceptors, propagation, environment, log);
            return new BusSubscription(setup, threads, publisher, queue, ownQueue, subscriptions);
        });
        feeds.opened(subscription);
        return subscription;
    }

    /** Refuses outside publishers and new subscriptions, and completes when the backlog is gone. */
    private CompletableFuture<Void> drain() {
        subscriptions.refuseNew();
        publisher.admission().refuseOutsiders();
        List<CompletableFuture<Void>> waits = new ArrayList<>();
        subscriptions.all().forEach(each -> waits.add(each.startNothingStored()));
        waits.add(subscriptions.whenIdle()); // which may come just before a stored event hears of its last follow-up
        return Stages.allOf(waits);
    }

    /** Stops everything now, and reports what is left, with the letters of subscriptions that closed earlier. */
    private CompletableFuture<ShutdownReport> end() {
        monitor.close();
        publisher.close();
        feeds.refuseNew();
        Leftovers leftovers = new Leftovers(letters, environment.log());
        Set<String> orphans = leftovers.namesWithLetters();
        CompletableFuture<List<Undelivered>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (BusSubscription subscription : subscriptions.all()) {
            orphans.remove(subscription.name());
            all = all.thenCombine(subscription.closeNow(), (list, report) -> {
                list.addAll(report.undelivered());
                return list;
            });
        }
        threads.close();
        return all.thenApply(list -> {
            feeds.close();
            orphans.forEach(name -> list.addAll(leftovers.of(name, List.of())));
            return new ShutdownReport(list);
        });
    }
}
