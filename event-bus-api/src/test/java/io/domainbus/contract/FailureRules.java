package io.domainbus.contract;

import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Failures are isolated, retried and timed out. */
abstract class FailureRules extends QueuedScenario {
    FailureRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void exceptionsAndErrorsTakeTheSamePathAndTouchNothingElse() {
        Probe audit = new Probe();
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.onEach(event -> {
            switch (label(event)) {
                case "a1" -> throw new IOException();
                case "b1" -> throw new AssertionError();
                case "c1" -> throw new NoClassDefFoundError();
                case "d1" -> throw new InterruptedException();
                case "e1" -> descend(Integer.MAX_VALUE);
                default -> {}
            }
        }));
        subscribe(options("audit"), audit);

        publish("a1", "b1", "c1", "d1", "e1", "f1");
        idle();

        assertThat(letters(mail))
                .map(letter -> letter.error().orElseThrow().type() + " x" + letter.retryCount())
                .containsExactlyInAnyOrder(
                        "java.io.IOException x2",
                        "java.lang.AssertionError x2",
                        "java.lang.NoClassDefFoundError x2",
                        "java.lang.InterruptedException x2",
                        "java.lang.StackOverflowError x2");
        assertThat(probe.completed()).containsExactly("f1");
        assertThat(audit.started()).hasSize(6);
    }

    private static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    @Test
    void aFailedCancelledOrNullStageTakesThatPathToo() {
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        cancelled.cancel(false);
        Subscription mail = bus().subscribeAsync(Placed.class, mail().retry(QUICKLY), event -> switch (label(event)) {
            case "a1" -> CompletableFuture.failedStage(new IOException("down")).thenRun(() -> {});
            case "b1" -> cancelled;
            case "c1" -> null;
            default -> completedFuture(null);
        });

        publish("a1", "b1", "c1", "d1");
        idle();

        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(4, 1, 0, 3, 0, 0, 6));
        assertThat(letters(mail))
                .map(letter -> letter.error().orElseThrow().type())
                .contains("java.io.IOException", "java.util.concurrent.CancellationException");
    }

    @Test
    void anObserverThatThrowsHarmsNothing() {
        InvocationHandler hostile = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                return method.invoke(this, arguments);
            }
            throw new AssertionError(method.getName());
        };
        bus().observe((BusObserver)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {BusObserver.class}, hostile));
        Heard later = new Heard();
        bus().observe(later);
        Subscription mail = stuck(mail().buffer(dropping(1)).retry(QUICKLY));
        probe.fail("x1");

        publish("x1", "x2");
        bus().publish(paid("a", 1));
        probe.releaseAll();
        idle();

        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(3, 1, 1, 1, 0, 0, 2));
        assertThat(undelivered(await(bus().closeAsync(ofDays(1))))).containsExactly("x1");
        eventually(() -> assertThat(List.of(later.unrouted, later.dropped, later.letters))
                .allMatch(calls -> calls.size() == 1));
    }

    @Test
    void aRemovedObserverHearsNoMore() {
        Heard removed = new Heard();
        Registration registration = bus().observe(removed);
        publish("a1");

        registration.close();
        publish("a2");

        assertThat(removed.unrouted).containsExactly("a1");
    }

    @Test
    void aRetryRepeatsOnlyTheFailedHandler() {
        Probe audit = new Probe();
        Subscription mail = subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 2));
        subscribe(options("audit"), audit);

        publish("a1");
        idle();

        assertThat(audit.started()).containsExactly("a1");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(1, 1, 0, 0, 0, 0, 2));
        assertThat(heard.failures).map(Throwable::getMessage).containsExactly("a1 failed", "a1 failed");
    }

    @Test
    void aRetryWaitsForItsDelay() {
        List<Long> times = new CopyOnWriteArrayList<>();
        probe.failTimes("a1", 1).onEach(event -> times.add(bus().scheduler().nanoTime()));
        subscribe(mail().retry(RetryPolicy.fixed(ofMillis(30), 1)), probe);

        publish("a1");
        idle();

        assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThanOrEqualTo(ofMillis(30));
    }

    @Test
    void thousandsOfRetriesWithoutDelayDoNotOverflowTheStack() {
        subscribe(mail().retry(RetryPolicy.fixed(Duration.ZERO, 3_000)), probe.failTimes("a1", 3_000));

        publish("a1");
        idle();

        assertThat(probe.completed()).containsExactly("a1");
    }

    @Test
    void anAbortingErrorAndNoRetryGetOneAttempt() {
        settings.retry = RetryPolicy.none();
        subscribe(options("the bus's policy"), probe.fail("a1"));
        subscribe(mail().retry(TOMORROW.abortOn(RuntimeException.class)), probe);

        publish("a1");
        idle();

        assertThat(probe.started()).hasSize(2);
        eventually(() -> assertThat(heard.letters).map(DeadLetter::retryCount).containsExactly(0, 0));
    }

    @Test
    void anAbortConditionThatThrowsLosesNothing() {
        RetryPolicy broken = QUICKLY.abortIf(error -> {
            throw new UnsupportedOperationException();
        });
        Subscription mail = subscribe(mail().retry(broken), probe.fail("a1"));

        publish("a1", "b1");
        idle();

        assertThat(lettered(mail)).containsExactly("a1");
        assertThat(probe.completed()).containsExactly("b1");
    }

    @Test
    void anAttemptThatTimesOutIsRetriedAheadOfLaterEvents() {
        Subscription mail = subscribe(mail().attemptTimeout(ofMillis(20)).retry(QUICKLY), probe.hold("a1"));

        publish("a1", "a2");
        idle();

        assertThat(probe.started()).doesNotContain("a2");
        assertThat(lettered(mail)).containsExactly("a1", "a2");
        assertThat(heard.failures).hasSize(3).hasOnlyElementsOfType(TimeoutException.class);
    }

    @Test
    void aTimeoutCancelsAnAsyncHandlersStage() {
        CompletableFuture<Void> stage = new CompletableFuture<>();
        bus().subscribeAsync(Placed.class, mail().attemptTimeout(ofMillis(10)), event -> stage);

        publish("a1");

        eventually(() -> assertThat(stage).isCancelled());
    }

    @Test
    void aStageThatCannotBeCancelledTimesOutAndItsLateSuccessCountsForNothing() {
        CompletableFuture<Void> late = new CompletableFuture<>();
        SubscriptionOptions options = mail().attemptTimeout(ofMillis(10)).retry(RetryPolicy.none());
        Subscription mail = bus().subscribeAsync(Placed.class, options, event -> late.minimalCompletionStage());
        publish("a1");
        idle();

        late.complete(null);

        linger();
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(1, 0, 0, 1, 0, 0, 0));
    }
}
