package io.domainbus.vertx;

import io.domainbus.BufferPolicy;
import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.DurableDeadLetterQueue.Request;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One subscription: it wires its parts together, and is what users and the rest of the engine call. */
final class Subscriber implements Subscription {
    final Engine engine;
    final SubscriptionOptions options;
    final RetryPolicy retry;
    final EventLog log;
    final Buffer buffer;
    final @Nullable InlineHandler inline;

    private final String name;
    private final Handler handler;
    private final Threads threads;
    private final Lanes lanes;
    private final Shutdown shutdown;
    private volatile boolean closing;
    private volatile @Nullable SubscriptionStats finalStats;

    Subscriber(Engine engine, String name, SubscriptionOptions options, Handler handler) {
        this.engine = engine;
        this.name = name;
        this.options = engine.settings.fillIn(options).name(name);
        this.handler = handler;
        retry = this.options.retry().orElse(RetryPolicy.none());
        log = new EventLog(subject(), engine.scheduler);
        buffer = new Buffer(this, this.options.buffer().orElse(BufferPolicy.unbounded()));
        threads = new Threads(this, handler.kind());
        Invoker invoker = new Invoker(this, handler, threads);
        inline = options.isInline() ? new InlineHandler(this, invoker) : null;
        lanes = new Lanes(this, invoker, threads);
        shutdown = new Shutdown(subject(), engine, this::drain, this::end);
    }

    void start() {
        lanes.backlogs.loadAtStart();
        engine.admission.attach(this);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public SubscriptionOptions options() {
        return options;
    }

    @Override
    public SubscriptionStats stats() {
        SubscriptionStats last = finalStats;
        if (last != null) {
            return last;
        }
        SubscriptionStats queued = lanes.read(lanes.tally::stats);
        return inline != null ? inline.addedTo(queued) : queued;
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        Checks.atLeast(0, limit, "limit");
        return new Diagnosis(lanes).stalled(limit);
    }

    @Override
    public Duration oldestPendingAge() {
        return new Diagnosis(lanes).oldestPendingAge();
    }

    @Override
    public CompletionStage<Void> redrive(String aggregateId) {
        return engine.replies.to(lanes.requests.redrive(Checks.notBlank(aggregateId, "aggregateId")));
    }

    @Override
    public CompletionStage<Void> redriveAll() {
        return engine.replies.to(lanes.requests.redriveAll());
    }

    @Override
    public CompletionStage<Void> discard(UUID eventId) {
        return engine.replies.to(lanes.requests.discard(Checks.notNull(eventId, "eventId")));
    }

    @Override
    public CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return shutdown.closeAsync(grace);
    }

    @Override
    public void close() {
        shutdown.close();
    }

    @Override
    public String toString() {
        return subject();
    }

    boolean accepts(Class<?> eventType) {
        return handler.accepts().test(eventType);
    }

    /** Starts a worker if there is work for one. */
    void wake() {
        lanes.update(() -> {});
    }

    void slide() {
        lanes.update(lanes.dropping::slide);
    }

    void withdraw(Share share) {
        lanes.update(() -> lanes.dropping.withdraw(share));
    }

    /** Tells the observers and any waiting publisher that an inbox item was dropped. */
    void reportDropped(Object item) {
        if (!engine.observers.isEmpty()) {
            engine.observers.tell(observer -> observer.onDropped(name, Delivery.eventOf(item)));
        }
        if (item instanceof Delivery delivery && delivery.settlement != null) {
            delivery.settlement.settleOne();
        }
    }

    /** Returns whether an inline call for the aggregate could overtake one of its letters. */
    boolean holds(String aggregateId) {
        return lanes.read(() -> lanes.backlogs.isLoading() || lanes.find(aggregateId) != null);
    }

    /** Takes over an inline delivery that has failed, or that must wait behind one that has. */
    void adopt(DomainEvent event, Settlement settlement, @Nullable Throwable error) {
        settlement.expect(1);
        Delivery delivery = new Delivery(event, null, settlement);
        settlement.onCancel(() -> lanes.update(() -> lanes.dropping.withdraw(delivery)));
        lanes.update(() -> lanes.adopt(delivery, error));
    }

    CompletionStage<Void> carryOut(Request request) {
        return lanes.requests.carryOut(request);
    }

    void reloadBacklogs() {
        lanes.update(lanes.backlogs::reload);
    }

    /** Completes the sentence "It is …" with what the subscription is stuck on. */
    String explain() {
        return new Diagnosis(lanes).explain();
    }

    /** Returns a number that grows whenever a delivery is queued. */
    long queuedTotal() {
        return lanes.read(lanes.tally::accepted);
    }

    CompletableFuture<Void> whenIdle() {
        return lanes.whenIdle();
    }

    boolean isClosing() {
        return closing;
    }

    BusClosedException closedException() {
        return new BusClosedException(subject() + " is closed");
    }

    CompletionStage<ShutdownReport> closeNow() {
        return shutdown.endNow();
    }

    private String subject() {
        return "Subscription '" + Text.line(name) + "'";
    }

    private CompletableFuture<Void> drain() {
        stopReceiving();
        return whenIdle();
    }

    private void stopReceiving() {
        closing = true;
        engine.admission.detach(this);
        if (inline != null) {
            inline.close();
        }
    }

    private CompletableFuture<ShutdownReport> end() {
        stopReceiving();
        List<Delivery> pending = new ArrayList<>();
        lanes.update(() -> lanes.close(pending));
        finalStats = stats();
        ShutdownReport report = new ShutdownReport(Leftovers.of(engine, name, pending));
        engine.subscribers.closed(this);
        threads.close();
        return CompletableFuture.completedFuture(report);
    }
}
