package io.domainbus.core;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.Undelivered;
import io.domainbus.contract.Events;
import io.domainbus.contract.OrderEvent;
import io.domainbus.core.support.Spin;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The places where two threads of a whole bus meet without a common lock. Afterwards only the tasks that the bus has asked
 * for are run, so a lost wake-up leaves an event unhandled.
 */
@Tag(Race.TAG)
class HandshakeRaceTest {
    private static final String NAME = "consumer";
    private static final DomainEvent A1 = Events.event("a1");
    private static final DomainEvent A2 = Events.event("a2");
    private static final DomainEvent A3 = Events.event("a3");
    private static final DomainEvent CAUSE_1 = OrderEvent.shipped("b", 1);
    private static final DomainEvent CAUSE_2 = OrderEvent.shipped("b", 2);

    /** A pause's answer depends on the machine's load, and the checker needs the same one every time. */
    @BeforeAll
    static void callTheMachineBusy() throws ReflectiveOperationException {
        setSpinDebt(Duration.ofDays(365));
    }

    @AfterAll
    static void callTheMachineIdle() throws ReflectiveOperationException {
        setSpinDebt(Duration.ZERO);
    }

    private static void setSpinDebt(Duration debt) throws ReflectiveOperationException {
        Field paidOffAt = Spin.class.getDeclaredField("paidOffAt");
        paidOffAt.setAccessible(true);
        paidOffAt.setLong(null, System.nanoTime() + debt.toNanos());
    }

    /** At 1 a subscription handles its events in runs, and above it in lanes. */
    static List<Integer> concurrencies() {
        return System.getProperty(Race.LONG_RUN) != null ? List.of(1, 2) : List.of(1);
    }

    @ParameterizedTest(name = "concurrency {0}")
    @MethodSource("concurrencies")
    void aConsumerThatFallsAsleepIsWoken(int concurrency) throws Exception {
        check(on -> {
            on.subscribe(named(NAME).concurrency(concurrency));
            on.bus.publish(A1);
            return on.race(() -> on.expect(A1, A2), on::work, () -> on.bus.publish(A2));
        });
    }

    @ParameterizedTest(name = "concurrency {0}")
    @MethodSource("concurrencies")
    void aCallThatStartsToWaitGetsTheRoom(int concurrency) throws Exception {
        check(on -> {
            on.subscribe(named(NAME).buffer(bounded(1)).concurrency(concurrency));
            on.bus.publish(A1);
            return on.race(() -> on.expect(A1, A2), on::work, () -> on.bus.publishAsync(A2));
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Race.LONG_RUN, matches = ".+")
    void aSubscriptionThatPausesForAFullBufferResumes() throws Exception {
        check(on -> {
            on.subscribe(named(NAME).buffer(bounded(1)));
            on.bus.subscribe(
                    OrderEvent.Shipped.class, named("relay"), cause -> on.bus.publish(cause == CAUSE_1 ? A2 : A3));
            on.bus.publishAll(List.of(A1, CAUSE_1, CAUSE_2));
            return on.race(() -> on.expect(A1, A2, A3), on::work, () -> on.tasks.run("relay"));
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Race.LONG_RUN, matches = ".+")
    void aCloseReportsWhatARunOfEventsHasNotHandled() throws Exception {
        check(on -> {
            // The threads meet in the first event, so that one switch after that reaches any point of the close.
            AtomicInteger arrived = new AtomicInteger();
            Subscription subscription = on.bus.subscribeAll(named(NAME), event -> {
                if (on.handled.isEmpty()) {
                    meet(arrived);
                }
                on.handled.add(event);
            });
            on.bus.publishAll(List.of(A1, A2, A3));
            AtomicReference<ShutdownReport> report = new AtomicReference<>();
            Runnable outcome = () -> {
                int counted = (int) subscription.stats().handled();
                assertThat(report.get().undelivered())
                        .map(Undelivered::event)
                        .isEqualTo(List.of(A1, A2, A3).subList(counted, 3));
                assertThat(on.handled).hasSizeBetween(counted, counted + 1); // one call may have been running
            };
            return on.race(outcome, on::work, () -> {
                meet(arrived);
                report.set(subscription
                        .closeAsync(Duration.ZERO)
                        .toCompletableFuture()
                        .join());
            });
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Race.LONG_RUN, matches = ".+")
    void aWithdrawnEventIsEitherDroppedOrHandled() throws Exception {
        check(on -> {
            Subscription subscription = on.subscribe(named(NAME));
            on.bus.publish(A1);
            CompletableFuture<Void> call = on.bus.publishAndSettle(List.of(A2)).toCompletableFuture();
            on.bus.publish(A3);
            Runnable outcome = () -> assertThat(on.handled)
                    .isEqualTo(subscription.stats().dropped() == 1 ? List.of(A1, A3) : List.of(A1, A2, A3));
            return on.race(outcome, on::work, () -> call.cancel(false));
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Race.LONG_RUN, matches = ".+")
    void aSlidingBufferDropsOnlyWhatHasNotStarted() throws Exception {
        check(on -> {
            Subscription subscription = on.subscribe(named(NAME).buffer(sliding(1)));
            on.bus.publish(A1);
            Runnable outcome = () -> assertThat(on.handled)
                    .isEqualTo(subscription.stats().dropped() == 1 ? List.of(A2) : List.of(A1, A2));
            return on.race(outcome, on::work, () -> on.bus.publish(A2));
        });
    }

    @Test
    @EnabledIfSystemProperty(named = Race.LONG_RUN, matches = ".+")
    void anOperatorCanLookWhileARunOfEventsMoves() throws Exception {
        check(on -> {
            Subscription subscription = on.subscribe(named(NAME));
            on.bus.publish(A1);
            Runnable traffic = () -> {
                on.bus.publish(A2);
                on.work();
            };
            return on.race(() -> on.expect(A1, A2), traffic, () -> {
                subscription.oldestPendingAge();
                subscription.stalled(1);
            });
        });
    }

    private static void meet(AtomicInteger arrived) {
        arrived.incrementAndGet();
        while (arrived.get() < 2) {
            Thread.onSpinWait();
        }
    }

    private static void check(Function<Stage, Race> race) throws ReflectiveOperationException {
        Race.check(() -> race.apply(new Stage()));
    }

    private static final class Stage {
        final HeldTasks tasks = new HeldTasks();
        final EventBus bus = JdkEventBus.builder().scheduler(tasks).build();
        final List<DomainEvent> handled = new ArrayList<>();

        Subscription subscribe(SubscriptionOptions options) {
            return bus.subscribe(OrderEvent.Placed.class, options, handled::add);
        }

        void work() {
            tasks.run(NAME);
        }

        Race race(Runnable outcome, Runnable... threads) {
            return new Race(List.of(threads), tasks::runAll, outcome);
        }

        void expect(DomainEvent... events) {
            assertThat(handled).containsExactly(events);
        }
    }
}
