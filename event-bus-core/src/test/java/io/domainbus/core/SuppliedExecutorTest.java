package io.domainbus.core;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Duration;
import java.util.Collections;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A supplied executor replaces the subscriptions' pools. */
final class SuppliedExecutorTest extends BusScenario {
    private final ExecutorService executor = Executors.newSingleThreadExecutor(task -> new Thread(task, "supplied"));

    SuppliedExecutorTest() {
        super(new RealTime());
    }

    @AfterEach
    void stopTheExecutor() {
        executor.shutdownNow();
    }

    private EventBus busOn(Executor threads) {
        return closedAfterTheTest(JdkEventBus.builder().executor(threads).build());
    }

    @Test
    void itRunsTheBlockingHandlersAndOutlivesTheBus() {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        EventBus bus = busOn(executor);
        bus.subscribeAll(event -> threads.add(Thread.currentThread().getName()));
        bus.subscribeAll(
                named("mail").concurrency(4),
                event -> threads.add(Thread.currentThread().getName()));

        bus.publishAll(events("a1", "b1"));
        bus.close();

        assertThat(threads).containsExactly("supplied");
        assertThat(executor.isShutdown()).isFalse();
    }

    @Test
    void aThreadThatItStartsInheritsNothingFromThePublisher() {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        CompletableFuture<String> seen = new CompletableFuture<>();
        EventBus bus = busOn(task -> new Thread(task).start());
        bus.subscribeAll(event -> seen.complete(tenant.get()));

        tenant.set("acme");
        bus.publish(event("a1"));

        assertThat(await(seen)).isNull();
    }

    @Test
    void aBacklogLetsOtherSubscriptionsHaveTheThread() {
        EventBus bus = busOn(executor);
        CompletableFuture<Integer> handledFirst = new CompletableFuture<>();
        bus.subscribe(Placed.class, probe.hold("a1")::handle);
        bus.subscribe(Paid.class, event -> handledFirst.complete(probe.started().size()));

        bus.publishAll(series("a", 1, 5_000));
        bus.publish(paid("b", 1));
        probe.releaseAll();

        assertThat(await(handledFirst)).isLessThan(1_000);
    }

    @Test
    void aRejectionLosesNothingAndIsNotThePublishersProblem() {
        AtomicInteger rejections = new AtomicInteger(2);
        EventBus bus = busOn(task -> {
            if (rejections.getAndDecrement() > 0) {
                throw new RejectedExecutionException();
            }
            executor.execute(task);
        });
        bus.subscribeAll(probe::handle);

        events("a1", "a2").forEach(bus::publish);

        await(bus.whenIdle());
        assertThat(probe.started()).containsExactly("a1", "a2");
    }

    @Test
    void whatAStoppedExecutorNeverRanIsReported() {
        EventBus bus = busOn(executor);
        bus.subscribeAll(probe::handle);
        executor.shutdown();

        bus.publishAll(events("a1", "a2"));

        assertThat(undelivered(await(bus.closeAsync(ofMillis(10))))).containsExactly("a1", "a2");
    }

    @Test
    void oneThatRunsTasksOnTheCallerDoesNotOverflowTheStack() {
        EventBus bus = busOn(Runnable::run);
        Subscription mail = bus.subscribeAll(event -> {});

        bus.publishAll(Collections.nCopies(500_000, event("a1")));

        await(bus.whenIdle());
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(500_000, 500_000, 0, 0, 0, 0, 0));
    }

    @Test
    void oneThatRunsTasksOnTheCallerDoesNotPutARetryOnAnEventLoop() {
        EventBus bus = busOn(Runnable::run);
        Queue<Boolean> onLoop = new ConcurrentLinkedQueue<>();
        probe.failTimes("a1", 1).onEach(event -> onLoop.add(!bus.scheduler().mayBlock()));
        bus.subscribeAll(named("mail").retry(QUICKLY), probe::handle);

        bus.publish(event("a1"));

        await(bus.whenIdle());
        assertThat(onLoop).containsExactly(false, false);
    }

    @Test
    void theInterruptOfACloseDoesNotReachTheExecutorsNextTask() {
        Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
        EventBus bus = busOn(tasks::add);
        bus.subscribeAll(event -> bus.closeAsync(Duration.ZERO));
        bus.publish(event("a1"));
        eventually(() -> assertThat(tasks).isNotEmpty());
        tasks.remove().run();

        assertThat(Thread.interrupted()).isFalse();
        assertThat(bus.subscriptions()).isEmpty();
    }
}
