package io.domainbus.vertx;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.DurableDeadLetterQueue;
import io.domainbus.DurableDeadLetterQueue.Request;
import io.domainbus.EventSink;
import io.domainbus.Feed;
import io.domainbus.Registration;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows which aggregates this instance owns when several share a durable dead-letter queue, and carries out the
 * requests that the others pass on. A bus that was never fed stands alone, and owns everything.
 */
final class Feeds implements DurableDeadLetterQueue.Owner {
    private final DeadLetterQueue queue;
    private final Subscribers subscribers;
    private final List<Attached> attached = new CopyOnWriteArrayList<>();
    private volatile boolean everFed;

    @GuardedBy("this")
    private @Nullable Registration serving;

    @GuardedBy("this")
    private boolean closed;

    Feeds(DeadLetterQueue queue, Subscribers subscribers) {
        this.queue = queue;
        this.subscribers = subscribers;
    }

    synchronized Feed attach(EventSink bus) {
        if (closed) {
            throw new BusClosedException("The bus is closed, and takes no feed");
        }
        if (subscribers.noneReceives()) {
            throw noSubscription();
        }
        if (!(queue instanceof DurableDeadLetterQueue durable)) {
            throw new IllegalStateException(
                    "The bus has an in-memory dead-letter queue, so a failed event would be lost"
                            + " with the process: build it with a durable queue");
        }
        if (serving == null) {
            serving = durable.serve(this);
        }
        Attached feed = new Attached(bus);
        attached.add(feed);
        everFed = true;
        return feed;
    }

    /** Returns whether a feed has claimed the aggregate. */
    boolean claims(String aggregateId) {
        return attached.stream().anyMatch(feed -> feed.owned.test(aggregateId));
    }

    /** Returns whether the aggregate's letters are another instance's to redrive. */
    boolean isForeign(String aggregateId) {
        return everFed && !claims(aggregateId);
    }

    CompletionStage<Void> askOwner(Request request) {
        return Stages.DONE.thenCompose(nothing -> ((DurableDeadLetterQueue) queue).askOwner(request));
    }

    @Override
    public boolean owns(Request request) {
        return subscribers.named(request.subscription()) != null && claims(request.aggregateId());
    }

    @Override
    public CompletionStage<Void> carryOut(Request request) {
        Subscriber subscriber = subscribers.named(request.subscription());
        return subscriber != null
                ? subscriber.carryOut(request)
                : CompletableFuture.failedStage(
                        new BusClosedException("Subscription '" + Text.line(request.subscription()) + "' is closed"));
    }

    synchronized void close() {
        closed = true;
        attached.forEach(this::detach);
    }

    private synchronized void detach(Attached feed) {
        attached.remove(feed);
        if (attached.isEmpty() && serving != null) {
            serving.close();
            serving = null;
        }
    }

    static IllegalStateException noSubscription() {
        return new IllegalStateException("The bus has no subscription, so the events would be lost: subscribe first");
    }

    private final class Attached implements Feed {
        private final EventSink bus;
        private volatile Predicate<String> owned = aggregateId -> false;

        Attached(EventSink bus) {
            this.bus = bus;
        }

        @Override
        public void own(Predicate<String> aggregateIds) {
            owned = Checks.notNull(aggregateIds, "aggregateIds");
            subscribers.all().forEach(Subscriber::reloadBacklogs);
        }

        @Override
        public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
            if (!attached.contains(this)) {
                return CompletableFuture.failedFuture(new BusClosedException("The feed or its bus is closed"));
            }
            return bus.publishAndSettle(events);
        }

        @Override
        public void close() {
            detach(this);
        }
    }
}
