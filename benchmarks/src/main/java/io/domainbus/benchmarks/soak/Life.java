package io.domainbus.benchmarks.soak;

import io.domainbus.BusClosedException;
import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.Undelivered;
import io.domainbus.vertx.VertxEventBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One bus from start to close: a resident subscription in every role, visitors, publishers and an operator. */
final class Life implements BusObserver {
    /** The rough aggregates that sources publish. Each of the two relays has as many again. */
    static final int OUTSIDE_AGGREGATES = 128;

    private static final int CALM_RESIDENTS = 10;
    private static final int LETTERS_PER_SUBSCRIPTION = 200;
    private static final List<Role> VISITING_ROLES =
            List.of(Role.values()).stream().filter(role -> !role.relays()).toList();

    private final Plan plan;
    private final Findings findings;
    private final Topic calm = new Topic("calm", 64, Step.Calm::new);
    private final Topic rough = new Topic("rough", 3 * OUTSIDE_AGGREGATES, Step.Original::new);
    private final Map<String, Actor> actors = new ConcurrentHashMap<>();
    private final List<Actor> residents = new ArrayList<>();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final EventBus bus;
    private final Crew users;
    private final Crew operators;

    /**
     * How a bus is set up.
     *
     * @param name what its subscriptions' names start with
     * @param capacity of a bounded buffer
     * @param publishTimeout the run's patience if no call is meant to time out
     * @param suppliesExecutor whether blocking handlers share one executor
     */
    record Plan(String name, int capacity, Duration publishTimeout, boolean suppliesExecutor) {}

    /** Starts it. The wrapper comes between the run and the bus, so that a test can break the bus. */
    Life(Plan plan, SplittableRandom random, UnaryOperator<EventBus> wrapper, Findings findings) {
        this.plan = plan;
        this.findings = findings;
        DeadLetterQueue letters = DeadLetterQueue.inMemory(LETTERS_PER_SUBSCRIPTION);
        VertxEventBus.Builder builder = VertxEventBus.builder()
                .deadLetters(new FlakyStore(letters, random.nextLong(), this::stored, findings))
                .publishTimeout(plan.publishTimeout())
                .observer(this);
        bus = wrapper.apply((plan.suppliesExecutor() ? builder.executor(executor) : builder).build());
        moveIn(random);

        users = new Crew(findings);
        boolean mayTimeOut = !plan.publishTimeout().equals(findings.patience);
        startSources(calm, calm.aggregates(), new Source.Setting(false, mayTimeOut), random);
        startSources(rough, OUTSIDE_AGGREGATES, new Source.Setting(true, mayTimeOut), random);
        SplittableRandom visits = random.split();
        users.repeat("visitor", () -> visit(visits));
        operators = new Crew(findings);
        operators.repeat("operator", new Operator(bus, letters, actors, random.split(), findings)::act);
    }

    private void moveIn(SplittableRandom random) {
        for (Role role : Role.values()) {
            for (int i = role == Role.CALM ? CALM_RESIDENTS : 1; i > 0; i--) {
                Actor actor = actor(role, String.valueOf(i), plan.capacity(), random);
                actor.subscribe();
                residents.add(actor);
            }
        }
        bus.subscribe(
                Step.Original.class,
                SubscriptionOptions.named("inline").inline(),
                step -> Source.handleInline(step, bus, findings));
    }

    private void startSources(Topic topic, int aggregates, Source.Setting setting, SplittableRandom random) {
        int half = aggregates / 2;
        users.repeat("source", new Source(bus, topic, 0, half, setting, random.split(), findings)::act);
        users.repeat("source", new Source(bus, topic, half, half, setting, random.split(), findings)::act);
    }

    private Actor actor(Role role, String suffix, int capacity, SplittableRandom random) {
        String name = String.join("-", plan.name(), role.name().toLowerCase(Locale.ROOT), suffix);
        Topic topic = role.isCalm() ? calm : rough;
        Actor actor = new Actor(role, role.options(name, capacity), random.nextLong(), topic, bus, findings);
        actors.put(name, actor);
        return actor;
    }

    /** Subscribes for a moment, amid the traffic. */
    private void visit(SplittableRandom random) throws InterruptedException {
        Thread.sleep(random.nextInt(100));
        Role role = VISITING_ROLES.get(random.nextInt(VISITING_ROLES.size()));
        Actor actor = actor(role, "visitor-" + random.nextLong(Long.MAX_VALUE), 1 << random.nextInt(13), random);
        try {
            Subscription subscription = actor.subscribe();
            Thread.sleep(random.nextInt(50));
            actor.ledger.owedUpTo(actor.topic.decided());
            reportOf(subscription.closeAsync(Duration.ofMillis(random.nextInt(3) * 5L)))
                    .ifPresent(actor::closed);
            findings.count(Count.SUBSCRIPTIONS_CLOSED);
        } catch (BusClosedException tooLate) {
            // The bus closed first.
        }
        actor.topic.ledgers.remove(actor.ledger);
        actors.remove(actor.name);
    }

    /** Closes the bus under its publishers, and checks every resident. */
    void closeInFlight(Duration grace) throws InterruptedException {
        CompletionStage<ShutdownReport> closing = bus.closeAsync(grace);
        users.stop();
        check(reportOf(closing).orElse(List.of()));
        findings.count(Count.BUSES_CLOSED_IN_FLIGHT);
    }

    /** Stops publishing. With no new event to wake anybody, the bus must then finish everything by itself. */
    void drain() throws InterruptedException {
        users.stop();
        do {
            findings.await("whenIdle", bus.whenIdle());
            findings.expectNo(() -> Optional.of(bus.deadLetters().countsBySubscription())
                    .filter(counts -> !counts.isEmpty())
                    .map(counts -> "Stuck: letters remain: " + counts));
        } while (findings.isClean() && !bus.whenIdle().toCompletableFuture().isDone());
        check(reportOf(bus.closeAsync(Duration.ZERO)).orElse(List.of()));
        findings.count(Count.BUSES_DRAINED);
    }

    private void check(List<Undelivered> report) throws InterruptedException {
        operators.stop();
        executor.shutdown();
        for (Actor actor : residents) {
            actor.ledger.owedUpTo(actor.topic.issued());
            actor.closed(report);
        }
    }

    private Optional<List<Undelivered>> reportOf(CompletionStage<ShutdownReport> closing) throws InterruptedException {
        CompletableFuture<ShutdownReport> report = closing.toCompletableFuture();
        findings.await("closeAsync", report);
        return report.isDone() ? Optional.of(report.join().undelivered()) : Optional.empty();
    }

    @Override
    public void onDropped(String subscription, DomainEvent event) {
        findings.count(Count.DROPPED);
        tell(subscription, actor -> actor.ledger.dropped((Step) event));
    }

    @Override
    public void onFailure(String subscription, DomainEvent event, Throwable error) {
        tell(subscription, actor -> actor.failed((Step) event, error));
    }

    private void stored(DeadLetter letter) {
        tell(letter.subscription(), actor -> actor.ledger.lettered((Step) letter.event()));
    }

    private void tell(String subscription, Consumer<Actor> news) {
        Optional.ofNullable(actors.get(subscription)).ifPresent(news);
    }
}
