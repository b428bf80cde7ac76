package io.domainbus.core;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.placed;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.BusFixture;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.BusSettings;
import io.domainbus.contract.OrderEvent.Placed;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The threads, processor time and memory that a bus takes, and gives back. */
public abstract class ResourcesContract extends BusScenario {
    private final BusFixture fixture;
    private final Set<Thread> earlier = Thread.getAllStackTraces().keySet();

    protected ResourcesContract(BusFixture fixture) {
        super(fixture);
        this.fixture = fixture;
    }

    private List<Thread> newThreads(String namePart) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !earlier.contains(thread) && thread.getName().contains(namePart))
                .toList();
    }

    /** With "a1", these use every kind of thread and timer that a bus has. */
    private void subscribeInEveryWay(EventBus bus) {
        SubscriptionOptions options =
                named("mail").concurrency(2).attemptTimeout(ofDays(1)).retry(QUICKLY);
        bus.subscribeAll(options, probe.fail("a1")::handle);
        bus.subscribeAll(event -> {});
        bus.subscribeAsync(Placed.class, event -> completedFuture(null));
    }

    private void exercise() {
        subscribeInEveryWay(bus());
        CyclicBarrier twoWorkers = new CyclicBarrier(2); // one that is quick enough could do all the work
        bus().subscribeAll(named("pair").concurrency(2), event -> twoWorkers.await());
        publish("a1", "b1");
        idle();
    }

    @Test
    void aSubscriptionsThreadsBearItsNameStartOnDemandAndEndWithIt() {
        Subscription mail = bus().subscribeAll(named("mail").concurrency(2), probe.hold("a1", "b1", "c1")::handle);
        assertThat(newThreads("mail")).isEmpty();

        publish("a1", "b1", "c1");
        awaitStarted(probe, "a1", "b1");
        assertThat(newThreads("mail")).hasSize(2);

        await(mail.closeAsync(Duration.ZERO));
        eventually(() -> assertThat(newThreads("mail")).isEmpty());
    }

    @Test
    void eventsThatComeOneAtATimeDoNotStartAThreadEach() {
        bus().subscribeAll(named("mail").concurrency(1_000), probe::handle);

        for (DomainEvent event : series("a", 1, 200)) {
            await(bus().publishAndSettle(List.of(event)));
        }

        assertThat(newThreads("mail")).hasSizeLessThan(50);
    }

    @Test
    void subscriptionsThatAreIdleKeepNoThreadEach() {
        for (int i = 0; i < 300; i++) {
            bus().subscribeAll(event -> {});
        }
        for (DomainEvent event : series("a", 1, 3)) {
            await(bus().publishAndSettle(List.of(event)));
        }

        assertThat(newThreads("")).hasSizeLessThan(150);
    }

    @Test
    void howeverManySubscriptionsHangTheNextHasAThreadAndClosingThemDisturbsNoOther() throws InterruptedException {
        CountDownLatch hanging = new CountDownLatch(40);
        List<Subscription> hung = IntStream.range(0, 40)
                .mapToObj(i -> bus().subscribeAll(named("hung-" + i), event -> {
                    hanging.countDown();
                    new CountDownLatch(1).await();
                }))
                .toList();
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Subscription mail = bus().subscribeAll(named("mail"), event -> {
            started.complete(null);
            gate.get();
        });

        publish("a1");
        assertThat(hanging.await(1, TimeUnit.MINUTES)).isTrue();
        await(started);
        hung.forEach(each -> await(each.closeAsync(Duration.ZERO)));
        gate.complete(null);
        idle();

        assertThat(mail.stats()).matches(stats -> stats.handled() == 1 && stats.retries() == 0);
    }

    @Test
    void anAsyncSubscriptionNeedsNoThreadOfItsOwn() {
        bus().subscribeAsync(Placed.class, named("mail").concurrency(100), probe::handleAsync);

        publish("a1", "b1");
        idle();

        assertThat(newThreads("mail")).isEmpty();
    }

    @Test
    void aLossyBufferStartsNothingNewWhileAHundredThousandStartedEventsAreUnsettled() {
        int limit = 100_000;
        Exception outage = new Exception("down");
        CompletableFuture<Void> first = new CompletableFuture<>();
        AtomicInteger started = new AtomicInteger();
        Subscription mail = bus().subscribeAsync(
                        Placed.class,
                        named("mail").concurrency(2).buffer(dropping(limit)).retry(TOMORROW),
                        event -> started.getAndIncrement() == 0 ? first : CompletableFuture.failedStage(outage));
        List<Placed> events =
                IntStream.range(0, limit).mapToObj(n -> placed("a" + n, 1)).toList();

        bus().publishAll(events);
        eventually(() -> assertThat(started).hasValue(limit));
        bus().publishAll(series("b", 0, limit));
        linger();

        assertThat(started).hasValue(limit);
        assertThat(mail.stats().dropped()).isOne();
        first.complete(null);
        eventually(() -> assertThat(started).hasValue(limit + 1));
    }

    @Test
    void allThreadsEndWithTheBus() {
        exercise();
        assertThat(newThreads("")).isNotEmpty();

        bus().close();

        eventually(() -> assertThat(newThreads("")).isEmpty());
    }

    @Test
    void anIdleBusBurnsNoCpu() {
        exercise();
        List<Thread> threads = newThreads("");
        assertThat(threads).hasSizeGreaterThan(3);
        LongSupplier cpuNanos = () -> threads.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();

        long before = cpuNanos.getAsLong();
        fixture.pass(ofSeconds(1));

        assertThat(Duration.ofNanos(cpuNanos.getAsLong() - before)).isLessThan(ofMillis(50));
    }

    @Test
    void anIdleBusKeepsNoTimer() {
        SteppedTime time = new SteppedTime();
        try (EventBus bus = time.create(new BusSettings())) {
            subscribeInEveryWay(bus);
            bus.publishAll(events("a1", "b1"));

            time.pass(ofSeconds(1));
            probe.heal();
            time.pass(ofSeconds(31));
            assertThat(time.hasTimers()).isFalse();
        } finally {
            time.close();
        }
    }

    @Test
    void createPublishAndCloseAtOnce1000TimesHandlesEveryEvent() {
        for (int round = 0; round < 1_000; round++) {
            try (EventBus bus = fixture.create(new BusSettings())) {
                bus.subscribeAll(probe::handle);
                bus.subscribeAsync(Placed.class, probe::handleAsync);
                bus.publish(event("a1"));
            }
        }

        assertThat(probe.completed()).hasSize(2_000);
    }

    @Test
    void aSettledEventIsNotRetained() {
        bus().subscribeAll(event -> {});
        bus().subscribeAll(named("inline").inline(), event -> {});
        bus().subscribeAll(named("sliding").buffer(sliding(1)), event -> {});
        bus().subscribeAll(named("retried").retry(QUICKLY), probe.failTimes("a2", 1)::handle);
        bus().subscribeAll(named("timed").concurrency(4).attemptTimeout(ofDays(1)), event -> {});
        bus().subscribeAsync(Placed.class, event -> completedFuture(null));

        List<WeakReference<DomainEvent>> published = List.of(
                weakly(event("a1"), bus()::publish),
                weakly(event("a2"), bus()::publishAsync),
                weakly(event("b1"), event -> bus().publishAndSettle(List.of(event))),
                weakly(event("c1"), bus()::publish));
        idle();

        assertCollected(published);
    }

    @Test
    void aWithdrawnEventIsNotRetainedBehindAStuckHandler() {
        bus().subscribeAll(named("mail").buffer(bounded(4)), probe.hold("x0")::handle);
        publish("x0");
        awaitStarted(probe, "x0");

        List<WeakReference<DomainEvent>> withdrawn = series("a", 1, 100).stream()
                .map(each -> weakly(
                        each,
                        event -> bus().publishAndSettle(List.of(event))
                                .toCompletableFuture()
                                .cancel(false)))
                .toList();

        assertCollected(withdrawn);
    }

    private static WeakReference<DomainEvent> weakly(DomainEvent event, Consumer<DomainEvent> publish) {
        publish.accept(event);
        return new WeakReference<>(event);
    }

    private void assertCollected(List<WeakReference<DomainEvent>> events) {
        for (int round = 0; round < 50 && !events.stream().allMatch(each -> each.refersTo(null)); round++) {
            System.gc();
            linger();
        }
        assertThat(events.stream().filter(each -> !each.refersTo(null)).count())
                .as("events retained")
                .isZero();
    }
}
