package io.domainbus.testkit;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.testkit.TodoEvent.completed;
import static io.domainbus.testkit.TodoEvent.created;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class VirtualTimeTest {
    private final TestEventBus bus =
            TestEventBus.builder().startAt(Instant.EPOCH).build();
    private final BusScheduler scheduler = bus.scheduler();
    private final List<String> calls = new ArrayList<>();

    private void note(Object what) {
        calls.add(what + " at " + bus.clock().millis());
    }

    @Test
    void threeRetriesAndADeadLetterHappenAtTheirOwnInstants() {
        bus.subscribeAll(named("mail"), event -> {
            note("attempt");
            throw new IOException("down");
        });

        bus.publish(created("a"));
        bus.advance(ofMillis(699));
        assertThat(bus.deadLetters().size()).isZero();
        bus.advance(ofMillis(1));

        assertThat(calls).containsExactly("attempt at 0", "attempt at 100", "attempt at 300", "attempt at 700");
        assertThat(bus.deadLetters().list("mail", 10))
                .singleElement()
                .satisfies(letter -> assertThat(letter.attemptedAt()).isEqualTo(Instant.ofEpochMilli(700)));
    }

    @Test
    void aParkedAggregateIsRedrivenByItself() {
        bus.subscribeAll(named("mail"), event -> note(event.aggregateVersion()));
        Registration outage = bus.fail("mail");
        bus.publishAll(List.of(created("a"), completed("a")));
        bus.advance(ofSeconds(1));
        outage.close();

        bus.advance(ofSeconds(60));

        assertThat(calls).containsExactly("1 at 30700", "2 at 30700");
    }

    @Test
    void aBlockingHandlerThatLetsTimePassTimesOutAndTheInterruptIsItsAlone() {
        bus.subscribeAll(named("slow").attemptTimeout(ofSeconds(1)).retry(RetryPolicy.none()), event -> {
            bus.advance(ofSeconds(5));
            note("slow, interrupted " + Thread.currentThread().isInterrupted());
        });
        scheduler.schedule(ofSeconds(2), () -> note("timer, interrupted " + Thread.interrupted()));

        bus.publish(created("a"));

        assertThat(calls).containsExactly("timer, interrupted false at 2000", "slow, interrupted true at 5000");
        assertThat(Thread.interrupted()).isFalse();
        assertThat(bus.failures())
                .singleElement()
                .extracting(HandlerFailure::error)
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void anAsyncHandlersStageIsCancelledAtItsTimeout() {
        CompletableFuture<Void> never = new CompletableFuture<>();
        bus.subscribeAsync(DomainEvent.class, named("slow").attemptTimeout(ofSeconds(1)), event -> never);
        bus.publish(created("a"));

        bus.advance(ofMillis(999));
        assertThat(never).isNotDone();
        bus.advance(ofMillis(1));
        assertThat(never).isCancelled();
    }

    @Test
    void aCenturyCanPassWhileAStageIsAwaited() {
        Subscription stuck = bus.subscribeAsync(DomainEvent.class, event -> new CompletableFuture<>());
        bus.publish(created("a"));

        bus.advance(Duration.ofDays(100 * 365));

        assertThat(stuck.stalled(1)).map(StalledAggregate::since).containsExactly(Instant.EPOCH);
    }

    @Test
    void closingLetsRetriesRunAndTakesNoLongerThanTheyDo() {
        Subscription mail = bus.subscribeAll(named("mail"), event -> note("handled"));
        bus.failNext("mail", 2);
        bus.publish(created("a"));

        mail.close();
        note("closed");

        assertThat(calls).containsExactly("handled at 300", "closed at 300");
    }

    @Test
    void timersRunByDueTimeThenInOrderUnlessCancelled() {
        scheduler.schedule(ofMillis(20), () -> note("c"));
        scheduler.schedule(ofMillis(10), () -> note("a"));
        scheduler.schedule(ofMillis(10), () -> scheduler.schedule(ofMillis(5), () -> note("b")));
        scheduler.schedule(ofMillis(10), () -> note("cancelled")).close();
        scheduler.schedule(ofMillis(31), () -> note("too late"));

        bus.advance(ofMillis(30));

        assertThat(calls).containsExactly("a at 10", "b at 15", "c at 20");
        assertThat(scheduler.nanoTime()).isEqualTo(30_000_000);
    }

    @Test
    void onlyWorkersAndOutsidersMayBlock() {
        scheduler.loop().execute(() -> note("loop " + scheduler.mayBlock()));
        scheduler.schedule(Duration.ZERO, () -> note("timer " + scheduler.mayBlock()));
        scheduler.workers("pool", 1).execute(() -> note("worker " + scheduler.mayBlock()));
        note("outside " + scheduler.mayBlock());

        bus.advance(Duration.ZERO);

        assertThat(calls)
                .containsExactly("outside true at 0", "loop false at 0", "timer false at 0", "worker true at 0");
    }

    @Test
    void aTaskThatLetsTimePassKeepsItsPlaceInItsPoolAndTimeNeverGoesBack() {
        BusScheduler.Workers pool = scheduler.workers("pool", 1);
        pool.execute(() -> bus.advance(ofMillis(50)));
        pool.execute(() -> note("same pool"));
        scheduler.workers("other", 1).execute(() -> note("other pool"));

        bus.advance(ofMillis(10));
        note("end");

        assertThat(calls).containsExactly("other pool at 0", "same pool at 50", "end at 50");
    }

    @Test
    void aClosedPoolDropsItsTasksAndRefusesMore() {
        BusScheduler.Workers pool = scheduler.workers("pool", 1);
        pool.execute(() -> note("dropped"));

        pool.close();
        bus.advance(Duration.ZERO);

        assertThat(calls).isEmpty();
        assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void awaitLetsTimePassUntilTheFutureOrTheLimit() throws InterruptedException {
        CompletableFuture<Void> future = new CompletableFuture<>();
        scheduler.schedule(ofMillis(70), () -> future.complete(null));

        note(scheduler.await(future, ofMillis(50)));
        note(scheduler.await(future, ofMillis(50)));

        assertThat(calls).containsExactly("false at 50", "true at 70");
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> scheduler.await(new CompletableFuture<>(), ofMillis(50)))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void whatATaskThrowsReachesTheTestAndLaterTasksSurvive() {
        scheduler.schedule(ofMillis(1), () -> assertThat("real").isEqualTo("expected"));
        scheduler.schedule(ofMillis(2), () -> note("later"));

        assertThatThrownBy(() -> bus.advance(ofMillis(5))).isInstanceOf(AssertionError.class);
        bus.advance(ofMillis(5));

        assertThat(calls).containsExactly("later at 2");
    }

    @Test
    void timeCannotGoBack() {
        assertThatThrownBy(() -> bus.advance(ofMillis(-1))).hasMessageContaining("must not be negative");
    }
}
