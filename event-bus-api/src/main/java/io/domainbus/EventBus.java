package io.domainbus;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/**
 * Delivers each event to every subscription of its class, superclasses and interfaces, in order per aggregate.
 *
 * <p>Every method is safe to call from any thread. A null event or metadata is thrown at the call, also by the methods
 * that return a stage; a refusal fails the stage. A stage that is not complete on return completes on an event loop, so
 * do not block in its continuations.
 */
public interface EventBus extends EventPublisher, EventSink, AutoCloseable {
    /** How long {@link #close()} and {@link Subscription#close()} let a backlog drain. */
    Duration DEFAULT_GRACE = Duration.ofSeconds(30);

    /** Publishes one event, as {@link #publishAllAsync} does. */
    CompletionStage<Void> publishAsync(DomainEvent event);

    /**
     * As {@link #publishAll}, but never waits: the stage completes once the events are accepted. At most 100,000 events
     * wait for room; a call past that is refused and logged. Cancelling the stage gives up the wait.
     *
     * <p>In an inline handler the stage is complete on return, as {@code publish} returns at once: the events have joined
     * the current batch, whose publisher is told if that is refused.
     */
    CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> events);

    /**
     * Subscribes a handler that may block. The subscription is live on return, and held until it is closed.
     *
     * @throws IllegalArgumentException if the name is in use, or missing while the dead-letter queue is durable; or if
     *     the handler refers to a method that returns a stage, which belongs in {@link #subscribeAsync}
     * @throws BusClosedException if the bus is closing
     */
    <E extends DomainEvent> Subscription subscribe(
            Class<E> type, SubscriptionOptions options, EventHandler<? super E> handler);

    default <E extends DomainEvent> Subscription subscribe(Class<E> type, EventHandler<? super E> handler) {
        return subscribe(type, SubscriptionOptions.defaults(), handler);
    }

    /**
     * Subscribes a handler whose stage is awaited. It runs on the subscribing verticle's context, else on one of the
     * event loops, and cannot be inline. What it publishes before its stage ends is a handler's publish.
     *
     * <p>On another thread the bus knows a handler's publish for certain only if the event is {@link
     * EventMetadata#causedBy causedBy} the one being handled. Any other it has to tell from an outsider's by its thread
     * and its type, so name the cause if outsiders publish that type too, or if a plain callback publishes several
     * events.
     */
    <E extends DomainEvent> Subscription subscribeAsync(
            Class<E> type, SubscriptionOptions options, AsyncEventHandler<? super E> handler);

    default <E extends DomainEvent> Subscription subscribeAsync(Class<E> type, AsyncEventHandler<? super E> handler) {
        return subscribeAsync(type, SubscriptionOptions.defaults(), handler);
    }

    /**
     * Subscribes a handler that takes whatever events wait, up to {@link SubscriptionOptions#maxBatch(int)}, in one call. It
     * never waits for more. No aggregate is in two calls at once, and the handler cannot be inline.
     *
     * <p>Events share a batch only if their headers are the same, apart from those of a trace. The MDC and other
     * context are restored only if all the events have the same.
     */
    <E extends DomainEvent> Subscription subscribeBatch(
            Class<E> type, SubscriptionOptions options, BatchHandler<E> handler);

    default <E extends DomainEvent> Subscription subscribeBatch(Class<E> type, BatchHandler<E> handler) {
        return subscribeBatch(type, SubscriptionOptions.defaults(), handler);
    }

    /** Subscribes a handler to every event. */
    default Subscription subscribeAll(SubscriptionOptions options, EventHandler<? super DomainEvent> handler) {
        return subscribe(DomainEvent.class, options, handler);
    }

    default Subscription subscribeAll(EventHandler<? super DomainEvent> handler) {
        return subscribeAll(SubscriptionOptions.defaults(), handler);
    }

    /**
     * Subscribes an object's {@link Subscribe} methods as one subscription, with the options of its
     * {@link EventSubscriber}. Each event goes to the one most specific method.
     *
     * @throws IllegalArgumentException if the subscriber is faulty, listing every problem; or as {@link #subscribe} does
     * @throws BusClosedException if the bus is closing
     */
    default Subscription register(Object subscriber) {
        return register(subscriber, UnaryOperator.identity());
    }

    /** As {@link #register(Object)}, with the annotation's options adjusted: to add a store, say, or to rename. */
    Subscription register(Object subscriber, UnaryOperator<SubscriptionOptions> adjust);

    /** Returns the subscriptions that have not closed, in registration order. */
    List<Subscription> subscriptions();

    default Optional<Subscription> subscription(String name) {
        return subscriptions().stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** Returns the letters of all subscriptions. To redrive or discard one, ask its {@link Subscription}. */
    DeadLetters deadLetters();

    /**
     * Says of each subscription and each source of events whether it is well, and if not, why and since when. It waits up to 2 s
     * for the database, and never throws because of it. On an event loop it does not wait, and uses the last answer.
     */
    Health health();

    /** Adds an observer, which first hears {@link BusObserver#onSubscribed} of each existing subscription. */
    Registration observe(BusObserver observer);

    /** Returns the threads and time that this bus runs on. They end when it closes. */
    BusScheduler scheduler();

    /** Completes when nothing is pending in any subscription, follow-up events, retries and redrives included. */
    CompletionStage<Void> whenIdle();

    /**
     * Refuses all publishers but running handlers, and drains until every subscription is idle or the grace ends. Then
     * it interrupts what still runs and reports what is left. A later call gets the same report, and may shorten the
     * grace.
     */
    CompletionStage<ShutdownReport> closeAsync(Duration grace);

    /** Closes with 30 s of grace, and logs what is left. In a handler or on an event loop it does not wait. */
    @Override
    void close();
}
