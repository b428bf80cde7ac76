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
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.InlineHandlerException;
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
import io.domainbus.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives racing publishers, troubled handlers with continuations, an aggregate that always fails, a failing store and
 * a meddling operator against a model. Then the trouble ends, and the letters must heal by themselves. A seed fixes
 * the set-up and each publisher's calls, but not how the threads interleave. {@code -Ddomainbus.seeds=2000} runs more.
 */
final class RandomizedTest extends BusScenario implements BusObserver {

    private static final String WITNESS = "witness";
    private static final String POISON = "p0-0-";

    /** How often each of the rarer situations came up, over all seeds. */
    private static final Map<String, Integer> reached = new ConcurrentHashMap<>();

    private final HurriedTime scheduler = new HurriedTime();
    private final Map<String, SubscriptionModel> models = new ConcurrentHashMap<>();
    private final List<Subscription> troubled = new ArrayList<>();
    private final Set<DomainEvent> discarded = new HashSet<>();
    /** For each subscription that was closed early, the events that had been accepted by then. */
    private final Map<String, Set<DomainEvent>> owedAtClose = new ConcurrentHashMap<>();

    private final List<CompletionStage<ShutdownReport>> reports = new ArrayList<>();

    private final ExecutorService client = Executors.newFixedThreadPool(2);
    private final Queue<String> refusedContinuations = new ConcurrentLinkedQueue<>();
    private FlakyQueue queue;
    private EventBus bus;
    private RandomPublishers publishers;
    private Random random;
    private volatile boolean calm;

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
        client.shutdown();
    }

    @AfterAll
    static void theSeedsReachedEverySituation() {
        System.out.println(reached);
        if (seeds().count() >= 200) { // fewer may miss one by chance
            assertThat(reached).containsKeys("lone letter healed", "continuation", "share");
        }
    }

    private static void reach(String situation) {
        reached.merge(situation, 1, Integer::sum);
    }

    private void startBus(int letters) {
        queue = new FlakyQueue(DeadLetterQueue.inMemory(letters)) {
            @Override
            public boolean remove(String subscription, UUID eventId) {
                Optional<DeadLetter> letter = list(subscription, Integer.MAX_VALUE).stream()
                        .filter(each -> each.event().eventId().equals(eventId))
                        .findAny();
                boolean found = super.remove(subscription, eventId);
                letter.map(DeadLetter::event).ifPresent(models.get(subscription)::removed);
                return found;
            }
        };
        bus = JdkEventBus.builder()
                .scheduler(scheduler)
                .deadLetters(queue)
                .observer(this)
                .build();
        publishers = new RandomPublishers(bus, this::settled);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingIsLostRepeatedOrReordered(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        boolean endsAbruptly = random.nextInt(3) == 0;
        startBus(oneOf(8, 32, 100_000));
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
            letTheLettersHeal(threads);
        }
        reports.add(bus.closeAsync(endsAbruptly ? Duration.ZERO : ofDays(1)));

        threads.forEach(this::await);
        publishers.stages.forEach(this::await);
        List<Undelivered> left = reports.stream()
                .flatMap(report -> await(report).undelivered().stream())
                .toList();
        eventually(() -> check(left, endsAbruptly));
    }

    /** Nobody redrives for a subscription that retries. One that does not needs its operator, or its queue stays full. */
    private void letTheLettersHeal(List<CompletableFuture<Void>> threads) {
        List<Subscription> open = troubled.stream()
                .filter(each -> !owedAtClose.containsKey(each.name()))
                .toList();
        Map<Boolean, List<Subscription>> byRetrying = open.stream()
                .collect(Collectors.partitioningBy(
                        each -> each.options().retry().map(RetryPolicy::retries).orElse(0) > 0));
        boolean hasLoneLetter = byRetrying.get(true).stream()
                .flatMap(each -> each.stalled(100).stream())
                .anyMatch(stall -> stall.state() == StalledAggregate.State.DEAD_LETTERED && stall.waiting() == 0);
        new RealTime().pass(ofMillis(70)); // a publish timeout, so that calls that wait for a share are refused
        calm = true;
        queue.heal();
        Map<Subscription, CompletableFuture<Void>> redrives = new HashMap<>();
        eventually(() -> {
            assertThat(redrives.values()).as("the operator's redrives").allMatch(CompletableFuture::isDone);
            byRetrying
                    .get(false)
                    .forEach(each -> redrives.put(each, each.redriveAll().toCompletableFuture()));
            assertThat(threads).allMatch(CompletableFuture::isDone);
            for (Subscription each : open) {
                assertThat(each.stats().pending() + queue.list(each.name(), 1).size())
                        .as(() -> each.name() + " " + each.stats() + each.stalled(3))
                        .isZero();
            }
        });
        if (hasLoneLetter) {
            reach("lone letter healed");
        }
        if (publishers.metShare) {
            reach("share");
        }
    }

    private void check(List<Undelivered> left, boolean endedAbruptly) {
        if (!endedAbruptly && owedAtClose.isEmpty()) {
            assertThat(refusedContinuations).isEmpty();
        }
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
                boolean fails = fails(event, failurePercent);
                if (options.attemptTimeout().isPresent()) {
                    model.returns(event); // a stage that has timed out may overlap the next call
                }
                scheduler.schedule(someWork(), () -> stage.complete(null));
                return continued(options, event, stage).thenRun(() -> {
                    model.returns(event);
                    if (fails) {
                        throw new CompletionException(new IOException());
                    }
                });
            });
        }
        return bus.subscribe(type, options, event -> {
            model.starts(event);
            followUp(options, event);
            LockSupport.parkNanos(someWork().toNanos() / 500);
            model.returns(event);
            if (fails(event, failurePercent)) {
                throw new IOException();
            }
        });
    }

    private boolean fails(DomainEvent event, int percent) {
        return !calm
                && (random.nextInt(100) < percent
                        || (percent > 0 && event.aggregateId().equals(POISON)));
    }

    /** Now and then publishes from a client's thread. Not under a timeout, whose attempts may overlap. */
    private CompletionStage<Void> continued(
            SubscriptionOptions options, DomainEvent cause, CompletionStage<Void> answer) {
        if (options.attemptTimeout().isPresent() || cause.aggregateId().contains(">") || random.nextInt(3) > 0) {
            return answer;
        }
        String aggregateId = cause.aggregateId() + options.name().orElseThrow() + ">later>";
        return answer.thenComposeAsync(
                answered -> publishers
                        .publishAsContinuation(aggregateId, cause, random)
                        .handle((done, refusal) -> {
                            reach("continuation");
                            if (refusal != null && !(Failures.unwrap(refusal) instanceof InlineHandlerException)) {
                                refusedContinuations.add(refusal.toString());
                            }
                            return null;
                        }),
                client);
    }

    /** Mostly nothing, and now and then longer than the attempt timeout. */
    private Duration someWork() {
        return !calm && random.nextInt(40) == 0 ? ofMillis(random.nextInt(2_000)) : Duration.ZERO;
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
