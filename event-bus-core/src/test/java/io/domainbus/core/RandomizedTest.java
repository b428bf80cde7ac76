package io.domainbus.core;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.BufferPolicy.unbounded;
import static io.domainbus.SubscriptionOptions.named;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.Undelivered;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.FlakyQueue;
import io.domainbus.contract.OrderEvent;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.core.support.Stages;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives racing publishers, troubled handlers, a failing store and a meddling operator against a model. A seed fixes
 * the set-up and each publisher's calls, but not how the threads interleave. {@code -Ddomainbus.seeds=2000} runs more.
 */
final class RandomizedTest extends BusScenario implements BusObserver {
    private static final String WITNESS = "witness";

    private final HurriedTime scheduler = new HurriedTime();
    private final Map<String, SubscriptionModel> models = new ConcurrentHashMap<>();
    private final List<Subscription> troubled = new ArrayList<>();
    private final Set<DomainEvent> discarded = new HashSet<>();
    /** For each subscription that was closed early, the events that had been accepted by then. */
    private final Map<String, Set<DomainEvent>> owedAtClose = new ConcurrentHashMap<>();

    private final List<CompletionStage<ShutdownReport>> reports = new ArrayList<>();
    private final FlakyQueue queue = new FlakyQueue() {
        @Override
        public boolean remove(String subscription, UUID eventId) {
            List<DeadLetter> before = list(subscription, Integer.MAX_VALUE);
            boolean found = super.remove(subscription, eventId);
            before.stream()
                    .map(DeadLetter::event)
                    .filter(event -> event.eventId().equals(eventId))
                    .forEach(models.get(subscription)::removed);
            return found;
        }
    };
    private final EventBus bus = JdkEventBus.builder()
            .scheduler(scheduler)
            .deadLetters(queue)
            .observer(this)
            .build();
    private final RandomPublishers publishers = new RandomPublishers(bus, this::settled);
    private Random random;

    RandomizedTest() {
        super(new RealTime());
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("domainbus.seeds", 25));
    }

    @AfterEach
    void stop() {
        await(bus.closeAsync(Duration.ZERO));
        scheduler.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingIsLostRepeatedOrReordered(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        boolean endsAbruptly = random.nextInt(3) == 0;
        subscribe(named(WITNESS).buffer(unbounded()), DomainEvent.class, false, 0);
        IntStream.range(0, random.nextInt(1, 5)).forEach(n -> troubled.add(subscribeAtRandom("s" + n)));
        List<CompletableFuture<Void>> threads = IntStream.range(0, random.nextInt(1, 4))
                .mapToObj(n -> publisher("p" + n + "-", new Random(random.nextLong())))
                .toList();
        queue.failWhen(method -> random.nextInt(10) == 0);

        for (int steps = random.nextInt(10, 60); steps > 0; steps--) {
            meddle(troubled.get(random.nextInt(troubled.size())));
            LockSupport.parkNanos(500_000);
        }
        if (!endsAbruptly) {
            threads.forEach(this::await);
        }
        reports.add(bus.closeAsync(endsAbruptly ? Duration.ZERO : ofDays(1)));

        threads.forEach(this::await);
        publishers.stages.forEach(this::await);
        List<Undelivered> left = reports.stream()
                .flatMap(report -> await(report).undelivered().stream())
                .toList();
        eventually(() -> check(left, endsAbruptly));
    }

    private void check(List<Undelivered> left, boolean endedAbruptly) {
        Set<DomainEvent> accepted = models.get(WITNESS).accountedFor(eventsOf(WITNESS, left));
        assertThat(accepted.containsAll(publishers.accepted))
                .as("accepted calls arrive")
                .isTrue();
        assertThat(publishers.refused).noneMatch(accepted::contains);
        assertThat(publishers.batches)
                .allMatch(batch -> accepted.containsAll(batch) || Collections.disjoint(accepted, batch));
        models.forEach((name, model) ->
                model.check(owedAtClose.getOrDefault(name, accepted), accepted, eventsOf(name, left), discarded));
        troubled.stream()
                .filter(each -> !endedAbruptly && !owedAtClose.containsKey(each.name()))
                .forEach(each -> models.get(each.name()).checkCounts(each.stats()));
    }

    private static List<DomainEvent> eventsOf(String subscription, List<Undelivered> left) {
        return left.stream()
                .filter(each -> each.subscription().equals(subscription))
                .map(Undelivered::event)
                .toList();
    }

    private CompletableFuture<Void> publisher(String name, Random own) {
        return CompletableFuture.runAsync(
                () -> IntStream.range(0, 60).forEach(call -> publishers.publishAsOutsider(name, own)),
                task -> new Thread(task).start());
    }

    private void meddle(Subscription subscription) {
        List<DeadLetter> letters = queue.list(subscription.name(), 5);
        int choice = random.nextInt(80);
        if (choice == 0) {
            owedAtClose.putIfAbsent(subscription.name(), Set.copyOf(publishers.accepted));
            reports.add(subscription.closeAsync(ofSeconds(random.nextInt(3))));
        } else if (choice < 15) {
            publishers.stages.add(subscription.redriveAll().exceptionally(error -> null));
        } else if (choice < 45 && !letters.isEmpty()) {
            DomainEvent event = letters.get(random.nextInt(letters.size())).event();
            if (choice < 30) {
                discarded.add(event);
            }
            CompletionStage<Void> request =
                    choice < 30 ? subscription.discard(event.eventId()) : subscription.redrive(event.aggregateId());
            publishers.stages.add(request.exceptionally(error -> null));
        } else {
            assertThat(subscription.stalled(100))
                    .map(StalledAggregate::aggregateId)
                    .doesNotHaveDuplicates();
        }
    }

    private Subscription subscribeAtRandom(String name) {
        SubscriptionOptions options = named(name);
        boolean inline = random.nextInt(6) == 0;
        int capacity = oneOf(1, 2, 8, 64);
        if (inline) {
            options = options.inline();
        } else {
            options = options.concurrency(oneOf(1, 1, 2, 8))
                    .buffer(oneOf(
                            bounded(capacity), bounded(capacity), dropping(capacity), sliding(capacity), unbounded()))
                    .retry(RetryPolicy.fixed(ofMillis(oneOf(0, 200)), oneOf(0, 1, 3)));
            options = oneOf(options, options, options.attemptTimeout(ofSeconds(1)));
        }
        options = oneOf(options, options, options.continueAfterDeadLetter());
        options = oneOf(options, options, options, options.deduplicate(ProcessedEventStore.inMemory(1_000)));
        Class<? extends DomainEvent> type = random.nextBoolean() ? OrderEvent.class : Placed.class;
        return subscribe(options, type, !inline && random.nextInt(3) == 0, oneOf(0, 3, 30));
    }

    private Subscription subscribe(
            SubscriptionOptions options, Class<? extends DomainEvent> type, boolean async, int failurePercent) {
        SubscriptionModel model = new SubscriptionModel(options, type);
        models.put(options.name().orElseThrow(), model);
        if (async) {
            return bus.subscribeAsync(type, options, event -> {
                model.starts(event);
                followUp(options, event);
                CompletableFuture<Void> stage = new CompletableFuture<>();
                boolean fails = random.nextInt(100) < failurePercent;
                if (options.attemptTimeout().isPresent()) {
                    model.returns(event); // a stage that has timed out may overlap the next call
                }
                scheduler.schedule(someWork(), () -> {
                    model.returns(event);
                    Stages.end(stage, fails ? new IOException() : null);
                });
                return stage;
            });
        }
        return bus.subscribe(type, options, event -> {
            model.starts(event);
            followUp(options, event);
            LockSupport.parkNanos(someWork().toNanos() / 500);
            model.returns(event);
            if (random.nextInt(100) < failurePercent) {
                throw new IOException();
            }
        });
    }

    /** Mostly nothing, and now and then longer than the attempt timeout. */
    private Duration someWork() {
        return random.nextInt(40) == 0 ? ofMillis(random.nextInt(2_000)) : Duration.ZERO;
    }

    private void followUp(SubscriptionOptions options, DomainEvent cause) {
        String name = options.name().orElseThrow();
        String aggregateId = cause.aggregateId() + name + ">";
        if (name.equals(WITNESS) || aggregateId.split(">").length > 2 || random.nextInt(6) > 0) {
            return;
        }
        if (options.isInline()) {
            publishers.publishInline(
                    aggregateId + Thread.currentThread().getName().hashCode() + "-", random);
        } else {
            publishers.publishAsHandler(aggregateId, random);
        }
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void settled(DomainEvent event) {
        models.forEach((name, model) -> {
            if (!owedAtClose.containsKey(name)) {
                model.settled(event);
            }
        });
    }

    @Override
    public void onFailure(String subscription, DomainEvent event, Throwable error) {
        models.get(subscription).failed(event);
    }

    @Override
    public void onDropped(String subscription, DomainEvent event) {
        models.get(subscription).dropped(event);
    }

    @Override
    public void onDeadLetter(DeadLetter letter) {
        models.get(letter.subscription()).stored(letter.event());
    }
}
