package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventSink;
import io.domainbus.spi.Feed;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Where a relay's events go. A bus is also told when this instance owns the aggregates; any other sink is only fed. */
interface Destination extends Feed {
    static Destination of(EventSink sink) {
        return sink instanceof EventBus bus ? new ToBus(bus, Feed.into(bus)) : new ToSink(sink);
    }

    /** Returns false while it can take nothing, so that the lease is better left to another instance. */
    boolean isOpen();

    boolean callerMayBlock();

    record ToBus(EventBus bus, Feed feed) implements Destination {
        @Override
        public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
            return feed.publishAndSettle(events);
        }

        @Override
        public void own(Predicate<String> aggregateIds) {
            feed.own(aggregateIds);
        }

        @Override
        public boolean isOpen() {
            return !bus.subscriptions().isEmpty();
        }

        @Override
        public boolean callerMayBlock() {
            return bus.scheduler().mayBlock() && !feed.isCallerInHandler();
        }

        @Override
        public void close() {
            feed.close();
        }
    }

    record ToSink(EventSink sink) implements Destination {
        @Override
        public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
            return sink.publishAndSettle(events);
        }

        @Override
        public void own(Predicate<String> aggregateIds) {}

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public boolean callerMayBlock() {
            return true;
        }

        @Override
        public void close() {}
    }
}
