package io.domainbus.testkit;

import io.domainbus.ShutdownReport;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/** The engine's subscription, with the work that a call causes done before it returns. */
record TestSubscription(Subscription engine, ManualScheduler scheduler, Faults faults) implements Subscription {
    @Override
    public String name() {
        return engine.name();
    }

    @Override
    public SubscriptionOptions options() {
        return engine.options();
    }

    @Override
    public SubscriptionStats stats() {
        return scheduler.read(engine::stats);
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        List<StalledAggregate> stalled = scheduler.read(() -> engine.stalled(limit));
        stalled.forEach(each -> faults.notice(name(), each.event().eventId()));
        return stalled;
    }

    @Override
    public Duration oldestPendingAge() {
        return scheduler.read(engine::oldestPendingAge);
    }

    @Override
    public CompletionStage<Void> redrive(String aggregateId) {
        return scheduler.call(() -> engine.redrive(aggregateId));
    }

    @Override
    public CompletionStage<Void> redriveAll() {
        return scheduler.call(engine::redriveAll);
    }

    @Override
    public CompletionStage<Void> discard(UUID eventId) {
        CompletionStage<Void> discarded = scheduler.call(() -> engine.discard(eventId));
        faults.notice(name(), eventId);
        return discarded;
    }

    @Override
    public CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return scheduler.call(() -> engine.closeAsync(grace));
    }

    @Override
    public void close() {
        scheduler.run(engine::close);
    }

    @Override
    public String toString() {
        return engine.toString();
    }
}
