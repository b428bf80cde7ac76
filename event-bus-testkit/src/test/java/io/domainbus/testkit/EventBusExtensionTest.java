package io.domainbus.testkit;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.testkit.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.domainbus.BusClosedException;
import io.domainbus.InlineHandlerException;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs the nested classes, which the build does not pick up by themselves, on a JUnit engine of their own. */
class EventBusExtensionTest {
    private static EngineExecutionResults run(Class<?> tests) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(tests))
                .execute();
    }

    private static Map<String, Throwable> errors(Events events) {
        return events.failed().stream()
                .collect(Collectors.toMap(
                        event -> event.getTestDescriptor().getDisplayName().replaceAll("\\(.*", ""),
                        event -> event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow()));
    }

    private static Subscription failOnce(TestEventBus bus, SubscriptionOptions options) {
        AtomicInteger attempts = new AtomicInteger();
        Subscription subscription = bus.subscribeAll(options, event -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IOException("down");
            }
        });
        bus.publish(created("a"));
        return subscription;
    }

    private static SubscriptionOptions noRetry(String name) {
        return named(name).retry(RetryPolicy.none());
    }

    @ExtendWith(EventBusExtension.class)
    static class Careless {
        @Test
        void leavesARetry(TestEventBus bus) {
            failOnce(bus, named("mail"));
        }

        @Test
        void leavesALetter(TestEventBus bus) {
            failOnce(bus, noRetry("mail"));
        }

        @Test
        void looksElsewhere(TestEventBus bus) {
            failOnce(bus, noRetry("mail"));
            assertThat(bus.deadLetters().list("other", 10)).isEmpty();
        }

        @Test
        void looksTooEarly(TestEventBus bus) {
            assertThat(bus.failures()).isEmpty();
            failOnce(bus, noRetry("mail"));
        }

        @Test
        void findsNoLetterYet(TestEventBus bus) {
            failOnce(bus, named("mail"));
            EventBusAssertions.assertThat(bus).hasNoDeadLetters();
        }
    }

    @Test
    void aFailureThatWasNeverLookedAtFailsTheTestWithItsCause() {
        assertThat(errors(run(Careless.class).testEvents()))
                .hasSize(5)
                .allSatisfy((test, error) -> assertThat(error)
                        .hasMessageContainingAll("never looked at", "'mail' failed on TodoCreated", "IOException: down")
                        .hasCauseInstanceOf(IOException.class));
    }

    @ExtendWith(EventBusExtension.class)
    static class Attentive {
        @Test
        void readsFailures(TestEventBus bus) {
            failOnce(bus, named("mail"));
            assertThat(bus.failures()).hasSize(1);
        }

        @Test
        void countsLetters(TestEventBus bus) {
            failOnce(bus, noRetry("mail"));
            assertThat(bus.deadLetters().size()).isOne();
        }

        @Test
        void assertsOnTheLetter(TestEventBus bus) {
            failOnce(bus, noRetry("mail"));
            EventBusAssertions.assertThat(bus).hasDeadLetter("mail", TodoEvent.class);
        }

        @Test
        void seesItStalled(TestEventBus bus) {
            assertThat(failOnce(bus, named("mail")).stalled(1)).hasSize(1);
        }

        @Test
        void isToldAsThePublisher(TestEventBus bus) {
            assertThatThrownBy(() -> failOnce(bus, named("mail").inline())).isInstanceOf(InlineHandlerException.class);
        }

        @Test
        void letsARetryHealIt(TestEventBus bus) {
            failOnce(bus, named("mail"));
            bus.advance(Duration.ofSeconds(1));
        }

        @Test
        void askedForIt(TestEventBus bus) {
            bus.subscribeAll(named("mail"), event -> {});
            bus.fail("mail");
            bus.publish(created("a"));
        }
    }

    @Test
    void aFailureThatWasSeenHealedOrAskedForDoesNot() {
        Events tests = run(Attentive.class).testEvents();

        assertThat(errors(tests)).isEmpty();
        assertThat(tests.succeeded().count()).isEqualTo(7);
    }

    @ExtendWith(EventBusExtension.class)
    static class Failing {
        @Test
        void onItsOwn(TestEventBus bus) {
            failOnce(bus, named("mail"));
            throw new IllegalStateException("own");
        }
    }

    @Test
    void aTestsOwnFailureStandsWithTheHandlersBesideIt() {
        Throwable error = errors(run(Failing.class).testEvents()).get("onItsOwn");

        assertThat(error).hasMessage("own");
        assertThat(error.getSuppressed()).singleElement().asString().contains("IOException: down");
    }

    static class Parallel {
        @RegisterExtension
        static final EventBusExtension EXTENSION = EventBusExtension.using(
                () -> TestEventBus.builder().startAt(Instant.EPOCH).build());

        static final Set<TestEventBus> BUSES = ConcurrentHashMap.newKeySet();
        static final CyclicBarrier PAIR = new CyclicBarrier(2);

        private final TestEventBus bus;

        Parallel(TestEventBus bus) {
            this.bus = bus;
        }

        @BeforeEach
        @AfterEach
        void sharesTheTestsBus(TestEventBus same) {
            assertThat(same).isSameAs(bus);
        }

        @RepeatedTest(4)
        void seesOnlyItsOwnEvent(TestEventBus same) throws Exception {
            BUSES.add(same);
            same.publish(created("a"));
            PAIR.await();
            assertThat(bus.published()).hasSize(1);
            assertThat(bus.clock().instant()).isEqualTo(Instant.EPOCH);
        }
    }

    @Test
    void parallelTestsEachGetOneBusWhichIsClosedAfterwards() {
        // Two engines share the extension. JUnit's own pool does not promise that two tests ever overlap.
        CompletableFuture<EngineExecutionResults> other = CompletableFuture.supplyAsync(() -> run(Parallel.class));
        assertThat(errors(run(Parallel.class).allEvents())).isEmpty();
        assertThat(errors(other.join().allEvents())).isEmpty();

        assertThat(Parallel.BUSES)
                .hasSize(8)
                .allSatisfy(bus ->
                        assertThatThrownBy(() -> bus.publish(created("a"))).isInstanceOf(BusClosedException.class));
    }

    @ExtendWith(EventBusExtension.class)
    static class Shared {
        @BeforeAll
        static void wantsOneForAll(TestEventBus bus) {}

        @Test
        void neverRuns() {}
    }

    @Test
    void aBusForAWholeClassIsRefused() {
        assertThat(errors(run(Shared.class).containerEvents()).values())
                .singleElement()
                .asString()
                .contains("belongs to one test", "wantsOneForAll");
    }
}
