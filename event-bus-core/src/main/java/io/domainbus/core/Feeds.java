package io.domainbus.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.core.deadletter.Ownership;
import io.domainbus.core.publish.Publisher;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.DurableDeadLetterQueue.Request;
import io.domainbus.spi.Feed;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The durable sources that are attached to a bus. They say which aggregates this instance owns when several share a
 * dead-letter queue, and it carries out the requests that the others pass on. A bus that was never fed owns everything.
 */
final class Feeds implements Ownership, DurableDeadLetterQueue.Owner {
    private final DeadLetterQueue queue;
    private final Publisher publisher;
    private final Subscriptions subscriptions;
    private final List<Attached> attached = new CopyOnWriteArrayList<>();
    private volatile boolean everFed;

    @GuardedBy("this")
    private @Nullable Registration serving;

    @GuardedBy("this")
    private boolean closed;

    Feeds(DeadLetterQueue queue, Publisher publisher, Subscriptions subscriptions) {
        this.queue = queue;
        this.publisher = publisher;
        this.subscriptions = subscriptions;
    }

    synchronized Feed attach() {
        if (closed) {
            throw new BusClosedException("The bus is closed, and takes no feed");
        }
        publisher.admission().requireSubscription();
        if (!(queue instanceof DurableDeadLetterQueue durable)) {
            throw new IllegalStateException(
                    "The bus has an in-memory dead-letter queue, so a failed event would be lost"
                            + " with the process: build it with a durable queue");
        }
        if (serving == null) {
            serving = durable.serve(this);
        }
        Attached feed = new Attached();
        attached.add(feed);
        everFed = true;
        return feed;
    }

    @Override
    public boolean claims(String aggregateId) {
        return attached.stream().anyMatch(feed -> feed.owned.test(aggregateId));
    }

    @Override
    public boolean isForeign(String aggregateId) {
        return everFed && !claims(aggregateId);
    }

    @Override
    public CompletionStage<Void> askOwner(Request request) {
        return ((DurableDeadLetterQueue) queue).askOwner(request);
    }

    @Override
    public boolean owns(Request request) {
        return subscriptions.named(request.subscription()) != null && claims(request.aggregateId());
    }

    @Override
    public CompletionStage<Void> carryOut(Request request) {
        BusSubscription subscription = subscriptions.named(request.subscription());
        return subscription != null
                ? subscription.letters().carryOut(request)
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

    private final class Attached implements Feed {
        private volatile Predicate<String> owned = aggregateId -> false;

        @Override
        public void own(Predicate<String> aggregateIds) {
            owned = Checks.notNull(aggregateIds, "aggregateIds");
            subscriptions.all().forEach(each -> each.letters().reload());
        }

        @Override
        public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
            return attached.contains(this)
                    ? publisher.publishAndSettle(events, true)
                    : CompletableFuture.failedFuture(new BusClosedException("The feed or its bus is closed"));
        }

        @Override
        public boolean isCallerInHandler() {
            return publisher.isInHandler();
        }

        @Override
        public void close() {
            detach(this);
        }
    }
}
