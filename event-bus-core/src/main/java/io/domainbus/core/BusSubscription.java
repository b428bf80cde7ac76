package io.domainbus.core;

import io.domainbus.DeadLetterQueue;
import io.domainbus.ShutdownReport;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import io.domainbus.core.deadletter.DeadLettering;
import io.domainbus.core.deadletter.Leftovers;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Setup;
import io.domainbus.core.dispatch.SharedThreads;
import io.domainbus.core.publish.Admission;
import io.domainbus.core.publish.Publisher;
import io.domainbus.core.publish.Target;
import io.domainbus.core.source.Intake;
import io.domainbus.core.support.Replies;
import io.domainbus.core.support.Stages;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscription: it joins a dispatcher, its dead letters and its place on the routes, and closes them in order. */
final class BusSubscription implements Subscription {
    private final Setup setup;
    private final Replies replies;
    private final Admission admission;
    private final Dispatcher dispatcher;
    private final DeadLettering letters;
    private final Intake intake;
    private final Leftovers leftovers;
    private final Target target;
    private final Shutdown shutdown;
    private final Consumer<BusSubscription> onClosed;
    private volatile @Nullable SubscriptionStats finalStats;

    BusSubscription(
            Setup setup,
            SharedThreads threads,
            Publisher publisher,
            DeadLetterQueue queue,
            Consumer<BusSubscription> onClosed) {
        this.setup = setup;
        this.onClosed = onClosed;
        replies = setup.environment().replies();
        admission = publisher.admission();
        dispatcher = new Dispatcher(setup, threads, admission);
        letters = new DeadLettering(dispatcher, queue);
        dispatcher.lendLanesTo(letters);
        intake = new Intake(dispatcher, admission::append, publisher::announce, letters::load);
        leftovers = new Leftovers(queue, setup.log());
        target = new Target(dispatcher);
        shutdown = new Shutdown(
                setup.environment(),
                setup.log(),
                publisher::isInHandler,
                this::drain,
                this::end,
                dispatcher::releaseThreads);
    }

    void start() {
        letters.load();
        admission.attach(target);
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    Intake intake() {
        return intake;
    }

    /** Lets a drain end: the events and letters that are stored stay where they are, unless they have started. */
    void startNothingStored() {
        letters.stopHealing();
        var unused = intake.leave();
    }

    @Override
    public String name() {
        return setup.name();
    }

    @Override
    public SubscriptionOptions options() {
        return setup.options();
    }

    @Override
    public SubscriptionStats stats() {
        SubscriptionStats last = finalStats;
        return last != null ? last : target.stats();
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        List<StalledAggregate> inLanes = dispatcher.diagnosis().stalled(Checks.atLeast(0, limit, "limit"));
        return letters.withStalled(inLanes, limit);
    }

    @Override
    public Duration oldestPendingAge() {
        return dispatcher.diagnosis().oldestPendingAge();
    }

    @Override
    public CompletionStage<Void> redrive(String aggregateId) {
        return replies.to(letters.redrive(Checks.notBlank(aggregateId, "aggregateId")));
    }

    @Override
    public CompletionStage<Void> redriveAll() {
        return replies.to(letters.redriveAll());
    }

    @Override
    public CompletionStage<Void> discard(UUID eventId) {
        return replies.to(letters.discard(Checks.notNull(eventId, "eventId")));
    }

    @Override
    public CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return shutdown.closeAsync(grace);
    }

    @Override
    public void close() {
        shutdown.close();
    }

    CompletionStage<ShutdownReport> closeNow() {
        return shutdown.endNow();
    }

    @Override
    public String toString() {
        return setup.log().toString();
    }

    private CompletableFuture<Void> drain() {
        admission.detach(target);
        letters.stopHealing();
        return Stages.allOf(List.of(intake.leave(), dispatcher.whenIdle()));
    }

    private CompletableFuture<ShutdownReport> end() {
        admission.detach(target);
        CompletableFuture<Void> left = intake.leave();
        List<Delivery> pending = dispatcher.close();
        intake.close();
        letters.close();
        admission.forget(target);
        finalStats = stats();
        ShutdownReport report = new ShutdownReport(leftovers.of(name(), pending));
        return left.thenApply(saved -> {
            onClosed.accept(this);
            return report;
        });
    }
}
