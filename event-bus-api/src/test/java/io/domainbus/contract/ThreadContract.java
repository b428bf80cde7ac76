package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.domainbus.BusClosedException;
import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.EventBusException;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate.State;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only shows with several threads: blocked publishers, interrupts and hung handlers. */
public abstract class ThreadContract extends BusScenario {
    private final Semaphore letGo = new Semaphore(0);

    protected ThreadContract(BusFixture fixture) {
        super(fixture);
    }

    @AfterEach
    void letDeafHandlersGo() {
        letGo.release(1_000);
    }

    private static CompletableFuture<Void> onNewThread(Runnable task) {
        return CompletableFuture.runAsync(task, each -> new Thread(each).start());
    }

    private Subscription full() {
        Subscription mail = bus().subscribe(Placed.class, named("mail").buffer(bounded(1)), probe.hold("x0")::handle);
        publish("x0");
        return mail;
    }

    @Test
    void publishBlocksUntilThereIsRoom() {
        full();

        CompletableFuture<Void> publisher = onNewThread(() -> publish("x1"));

        assertPending(publisher);
        probe.releaseAll();
        await(publisher);
        awaitCompleted(probe, "x1");
    }

    @Test
    void anInterruptedPublishReachesNobodyAndTheThreadStaysInterrupted() {
        full();
        Subscription audit = bus().subscribeAll(event -> {});
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture<Void> publisher = onNewThread(() -> {
            thread.complete(Thread.currentThread());
            assertThatExceptionOfType(EventBusException.class).isThrownBy(() -> publish("x1"));
            assertThat(Thread.interrupted()).isTrue();
        });
        assertPending(publisher);

        await(thread).interrupt();

        await(publisher);
        probe.releaseAll();
        idle();
        assertThat(audit.stats().accepted()).isZero();
    }

    @Test
    void closeRefusesABlockedPublisher() {
        full();
        CompletableFuture<Void> publisher = onNewThread(() -> publish("x1"));
        assertPending(publisher);

        bus().closeAsync(ofDays(1));

        assertThat(failureOf(publisher)).isInstanceOf(BusClosedException.class);
    }

    @Test
    void pastTheReserveABlockingHandlerWaitsForRoom() {
        Subscription mail = full();
        Probe first = new Probe()
                .onEach(event -> Collections.nCopies(100_001, event("x1")).forEach(bus()::publish));
        bus().subscribe(Paid.class, first::handle);

        bus().publish(paid("a", 1));

        eventually(() -> assertThat(mail.stats().accepted()).isEqualTo(100_001));
        linger();
        assertThat(first.completed()).isEmpty();
        probe.releaseAll();
        idle();
        assertThat(first.started()).containsExactly("a1");
        assertThat(mail.stats().handled()).isEqualTo(100_002);
    }

    @Test
    void aSubscriptionKeepsRunningHoweverManyOthersHang() {
        Probe hangs = new Probe().hold("a1", "b1", "c1");
        IntStream.range(0, 25)
                .forEach(n -> bus().subscribeAll(named("hangs-" + n).concurrency(3), hangs::handle));
        bus().subscribeAll(probe::handle);
        bus().subscribeAsync(Placed.class, probe::handleAsync);

        publish("a1", "b1", "c1");
        eventually(() -> assertThat(hangs.started()).hasSize(75));
        publish("d1");

        eventually(() -> assertThat(probe.completed()).hasSize(8));
    }

    @Test
    void publishersOnSeveralThreadsRunAnInlineHandlerAtOnce() {
        CyclicBarrier both = new CyclicBarrier(2);
        Subscription inline = bus().subscribeAll(named("inline").inline(), event -> both.await(1, TimeUnit.MINUTES));

        List.of(onNewThread(() -> publish("a1")), onNewThread(() -> publish("a2")))
                .forEach(this::await);

        assertThat(inline.stats().handled()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aCallThatOutlivesItsTimeoutFailsAndHoldsItsAggregateUntilItReturns(int concurrency) {
        AtomicReference<Thread> deaf = new AtomicReference<>();
        Queue<Boolean> interruptedAtStart = new ConcurrentLinkedQueue<>();
        CompletableFuture<Void> interrupted = new CompletableFuture<>();
        probe.onEach(event -> {
            interruptedAtStart.add(Thread.currentThread().isInterrupted());
            if (deaf.compareAndSet(null, Thread.currentThread())) {
                assertThatExceptionOfType(InterruptedException.class).isThrownBy(letGo::acquire);
                interrupted.complete(null);
                letGo.acquireUninterruptibly();
                Thread.currentThread().interrupt();
            }
        });
        SubscriptionOptions options = named("mail").concurrency(concurrency).retry(RetryPolicy.none());
        Subscription mail = bus().subscribeAll(
                        options.attemptTimeout(ofMillis(300)).continueAfterDeadLetter(), event -> {
                            probe.handleAsync(event);
                        });

        publish("a1", "a2");
        await(interrupted);
        linger();
        assertThat(probe.started()).containsExactly("a1");
        letGo.release();

        idle();
        assertThat(lettered(mail)).startsWith("a1");
        assertThat(heard.failures).first().isInstanceOf(TimeoutException.class);
        assertThat(interruptedAtStart).containsExactly(false, false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aHandlersOwnInterruptDoesNotLeakIntoTheNextEvent(int concurrency) {
        Queue<Boolean> interruptedAtStart = new ConcurrentLinkedQueue<>();
        bus().subscribeAll(named("mail").concurrency(concurrency), event -> {
            interruptedAtStart.add(Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });

        bus().publishAll(series("a", 1, 10));
        idle();

        assertThat(interruptedAtStart).hasSize(10).containsOnly(false);
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void noThreadOfTheBusInheritsFromWhoeverCausedItToStart() {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        ClassLoader subscribers = Thread.currentThread().getContextClassLoader();
        Set<List<Object>> seen = ConcurrentHashMap.newKeySet();
        Runnable look = () -> {
            Thread own = Thread.currentThread();
            seen.add(Arrays.asList(tenant.get(), own.isDaemon(), own.getPriority(), own.getContextClassLoader()));
        };
        bus().observe(new BusObserver() {
            @Override
            public void onDeadLetter(DeadLetter letter) {
                look.run();
            }
        });
        probe.fail("a1").onEach(event -> look.run());
        bus().subscribeAll(named("blocking").concurrency(3).retry(QUICKLY), probe::handle);
        bus().subscribeAsync(Placed.class, named("async").retry(QUICKLY), probe::handleAsync);
        CompletableFuture<Void> timed = new CompletableFuture<>();

        Thread request = new Thread(() -> {
            tenant.set("acme");
            publish("a1", "b1", "c1");
            bus().scheduler()
                    .schedule(
                            ofMillis(1),
                            () -> timed.completeAsync(() -> null, task -> {
                                look.run();
                                task.run();
                            }));
        });
        request.setDaemon(true);
        request.setPriority(Thread.MIN_PRIORITY);
        request.setContextClassLoader(new ClassLoader() {});
        request.start();
        await(timed);
        idle();

        assertThat(seen).containsExactly(Arrays.asList(null, false, Thread.NORM_PRIORITY, subscribers));
    }

    @Test
    void closeInterruptsWhatStillRunsAndDoesNotWaitForIt() {
        CompletableFuture<Throwable> interrupt = new CompletableFuture<>();
        bus().subscribeAll(probe.on("a1", () -> {
            interrupt.complete(catchThrowable(letGo::acquire));
            letGo.acquireUninterruptibly();
        })::handle);
        publish("a1", "a2");
        awaitStarted(probe, "a1");

        assertThat(undelivered(await(bus().closeAsync(ofMillis(10))))).containsExactly("a1", "a2");

        assertThat(await(interrupt)).isInstanceOf(InterruptedException.class);
        assertThat(bus().deadLetters().size()).isZero();
    }

    @Test
    void aDeadLetterQueueThatHangsHoldsUpNeitherOtherAggregatesNorClose() {
        FlakyQueue queue = new FlakyQueue();
        queue.failWhen(method -> {
            if (method.equals("add")) {
                letGo.acquireUninterruptibly();
            }
            return false;
        });
        settings.deadLetters = queue;
        bus().subscribeAll(named("mail").retry(RetryPolicy.none()), probe.fail("a1")::handle);

        publish("a1", "b1");

        awaitCompleted(probe, "b1");
        assertThat(undelivered(await(bus().closeAsync(ofMillis(10))))).contains("a1");
    }

    @Test
    void racingPublishersAreAcceptedInOneOrderByEverySubscription() {
        Probe other = new Probe();
        bus().subscribeAll(named("mail").buffer(bounded(16)), probe::handle);
        bus().subscribeAsync(Placed.class, named("other").concurrency(4), other::handleAsync);

        IntStream.range(0, 4)
                .mapToObj(n -> onNewThread(
                        () -> series("a", n * 1_000, n * 1_000 + 999).forEach(bus()::publish)))
                .toList()
                .forEach(this::await);
        idle();

        assertThat(probe.completed()).hasSize(4_000).isEqualTo(other.completed());
    }

    @Test
    void aCallThatSwallowsTheInterruptOfACloseIsStillReported() {
        for (int round = 0; round < 300; round++) {
            Semaphore running = new Semaphore(0);
            Subscription mail = bus().subscribeAll(event -> {
                running.release();
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
            });
            publish("a1");
            running.acquireUninterruptibly();

            assertThat(undelivered(await(mail.closeAsync(Duration.ZERO))))
                    .as("round %d", round)
                    .containsExactly("a1");
        }
    }

    @Test
    void aReportKeepsTheOrderOfALetterThatIsJustBeingRemoved() {
        CompletableFuture<Void> removed = new CompletableFuture<>();
        settings.deadLetters = new FlakyQueue() {
            @Override
            public boolean remove(String subscription, UUID eventId) {
                boolean found = super.remove(subscription, eventId);
                removed.complete(null);
                letGo.acquireUninterruptibly();
                return found;
            }
        };
        Subscription mail =
                bus().subscribeAll(named("mail").retry(RetryPolicy.none()), probe.failTimes("a1", 1)::handle);
        publish("a1", "a2");
        idle();
        mail.redrive("a");
        await(removed);

        assertThat(undelivered(await(mail.closeAsync(Duration.ZERO)))).endsWith("a2");
    }

    @Test
    void aBlockingCallThatRunsLongIsExplained() {
        Subscription mail = bus().subscribeAll(probe.hold("a2")::handle);

        bus().publishAll(events("a1", "a2", "b1", "a3"));

        eventually(() -> assertThat(mail.stalled(10))
                .map(each -> tuple(label(each.event()), each.state(), each.attempts(), each.waiting()))
                .contains(tuple("a2", State.RUNNING_LONG, 1, 1L)));
    }
}
