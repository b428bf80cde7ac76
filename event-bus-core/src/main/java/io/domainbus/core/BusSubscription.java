package io.domainbus.core;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DeadLetters;
import io.domainbus.Health;
import io.domainbus.Registration;
import io.domainbus.ShutdownReport;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import io.domainbus.core.deadletter.DeadLettering;
import io.domainbus.core.deadletter.Leftovers;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Diagnosis;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Setup;
import io.domainbus.core.dispatch.SharedThreads;
import io.domainbus.core.publish.Admission;
import io.domainbus.core.publish.Publisher;
import io.domainbus.core.publish.Target;
import io.domainbus.core.source.Intake;
import io.domainbus.core.support.Replies;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.LetterOwner;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One subscription: it joins a dispatcher, its dead letters and its place on the routes, and closes them in order. */
final class BusSubscription implements Subscription, LetterOwner {
    private final Setup setup;
    private final Replies replies;
    private final Admission admission;
    private final Intake intake;
    private final DeadLetterQueue queue;
    private final Leftovers leftovers;
    private final LongSupplier ownLetters;
    private final Shutdown shutdown;
    private final Subscriptions siblings;
    private final Supplier<Parts> newParts;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private volatile Parts parts;
    private volatile @Nullable SubscriptionStats finalStats;

    /** Parts that have been replaced, and whose events have yet to be taken over. Its monitor guards {@code closing} too. */
    private final Deque<Parts> replaced = new ArrayDeque<>(0);

    private boolean closing;

    private record Parts(Dispatcher dispatcher, DeadLettering letters, Target target) {}

    BusSubscription(
            Setup setup,
            SharedThreads threads,
            Publisher publisher,
            DeadLetterQueue queue,
            boolean ownQueue,
            Subscriptions siblings) {
        this.setup = setup;
        this.siblings = siblings;
        this.queue = queue;
        replies = setup.environment().replies();
        admission = publisher.admission();
        newParts = () -> {
            Dispatcher dispatcher = new Dispatcher(setup, threads, publisher.admission());
            DeadLettering letters =
                    new DeadLettering(dispatcher, queue, siblings::doubtLetters, siblings::areRedrivesPaused);
            dispatcher.lendLanesTo(letters);
            return new Parts(dispatcher, letters, new Target(dispatcher));
        };
        parts = newParts.get();
        intake = new Intake(this::dispatcher, admission::append, publisher::announce, this::takeOverLetters);
        ownLetters = ownQueue ? queue::size : () -> 0;
        leftovers = new Leftovers(queue, setup.log());
        shutdown = new Shutdown(
                setup.environment(),
                setup.log(),
                publisher::isInHandler,
                this::drain,
                this::end,
                () -> dispatcher().releaseThreads());
    }

    void start() {
        synchronized (replaced) {
            parts.letters.load();
            admission.attach(parts.target);
        }
    }

    Dispatcher dispatcher() {
        return parts.dispatcher;
    }

    void doubtLetters() {
        parts.letters.doubt();
    }

    void redriveWhatIsDue() {
        parts.letters.redriveWhatIsDue();
    }

    private void takeOverLetters() {
        siblings.doubtLetters();
        parts.letters.load();
    }

    /** Replaces parts that a full heap may have left in any state. If this throws, it may be called again. */
    void rebuild() {
        synchronized (replaced) {
            if (closing) {
                return;
            }
            Thread.currentThread().setContextClassLoader(loader);
            Parts next = newParts.get();
            Registration suspension = next.dispatcher.suspend();
            replaced.add(parts);
            admission.replace(parts.target, next.target);
            parts = next;
            for (; !replaced.isEmpty(); replaced.remove()) {
                Parts old = replaced.element();
                admission.detach(old.target);
                next.dispatcher.inherit(old.dispatcher.close());
                old.letters.close();
                old.dispatcher.releaseThreads();
                admission.forget(old.target);
            }
            next.letters.load();
            suspension.close();
        }
    }

    private Parts lastParts() {
        synchronized (replaced) {
            closing = true;
            return parts;
        }
    }

    Health.OfSubscription health() {
        Diagnosis diagnosis = dispatcher().diagnosis();
        SubscriptionStats stats = stats();
        return new Health.OfSubscription(
                name(),
                diagnosis.problems(),
                new Health.Lag(stats.pending(), diagnosis.oldestPendingAge()),
                ownLetters.getAsLong(),
                Optional.empty(),
                stats.accepted() - stats.pending());
    }

    Intake intake() {
        return intake;
    }

    /** Lets a drain end: the events and letters that are stored stay where they are, unless they have started. */
    CompletableFuture<Void> startNothingStored() {
        parts.letters.stopHealing();
        return intake.leave();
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
        return last != null ? last : parts.target.stats();
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        List<StalledAggregate> inLanes = parts.dispatcher.diagnosis().stalled(Checks.atLeast(0, limit, "limit"));
        return parts.letters.withStalled(inLanes, limit);
    }

    @Override
    public Duration oldestPendingAge() {
        return parts.dispatcher.diagnosis().oldestPendingAge();
    }

    @Override
    public DeadLetters deadLetters() {
        return queue;
    }

    @Override
    public CompletionStage<Optional<Instant>> nextRedrive(String aggregateId) {
        return parts.letters.nextRedrive(aggregateId);
    }

    @Override
    public CompletionStage<Void> redrive(String aggregateId) {
        return replies.to(parts.letters.redrive(Checks.notBlank(aggregateId, "aggregateId")));
    }

    @Override
    public CompletionStage<Void> redriveAll() {
        return replies.to(parts.letters.redriveAll());
    }

    @Override
    public CompletionStage<Void> discard(UUID eventId) {
        return replies.to(parts.letters.discard(Checks.notNull(eventId, "eventId")));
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
        admission.detach(lastParts().target);
        return Stages.allOf(List.of(startNothingStored(), parts.dispatcher.whenIdle()));
    }

    private CompletableFuture<ShutdownReport> end() {
        admission.detach(lastParts().target);
        CompletableFuture<Void> left = intake.leave();
        List<Delivery> pending = parts.dispatcher.close();
        intake.close();
        parts.letters.close();
        admission.forget(parts.target);
        finalStats = stats();
        ShutdownReport report = new ShutdownReport(leftovers.of(name(), pending));
        return left.thenApply(saved -> {
            siblings.closed(this);
            return report;
        });
    }
}
