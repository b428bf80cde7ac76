package io.domainbus.contract;

import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.labels;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.ShutdownReport;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.Undelivered;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;

/**
 * The vocabulary of a test on a bus. The bus is made on first use, from {@link #settings}. After each test the buses
 * are closed, and every subscription's counts must add up.
 */
public abstract class BusScenario {
    /** Two retries with next to no delay. */
    protected static final RetryPolicy QUICKLY = RetryPolicy.fixed(ofMillis(1), 2);
    /** A retry that no test waits for. */
    protected static final RetryPolicy TOMORROW = RetryPolicy.fixed(ofDays(1), 1);

    private static final Duration STEP = ofMillis(1);
    private static final int MOST_STEPS = 25_000;

    final BusFixture fixture;
    final BusSettings settings = new BusSettings();
    final Heard heard = new Heard();
    protected final Probe probe = new Probe();
    private final List<EventBus> buses = new ArrayList<>();
    private final Queue<Subscription> subscriptions = new ConcurrentLinkedQueue<>();
    private volatile EventBus bus;

    protected BusScenario(BusFixture fixture) {
        this.fixture = fixture;
    }

    @AfterEach
    final void closeAndCheckTheCounts() {
        try {
            buses.forEach(each -> await(each.closeAsync(Duration.ZERO)));
            subscriptions.stream().map(Subscription::stats).forEach(BusScenario::assertAddsUp);
        } finally {
            fixture.close();
        }
    }

    protected final EventBus bus() {
        if (bus == null) {
            bus = newBus();
        }
        return bus;
    }

    /** Returns a further bus with the same settings. */
    protected final EventBus newBus() {
        return closedAfterTheTest(fixture.create(settings));
    }

    protected final EventBus closedAfterTheTest(EventBus made) {
        buses.add(made);
        made.observe(heard);
        made.observe(new BusObserver() {
            @Override
            public void onSubscribed(Subscription subscription) {
                subscriptions.add(subscription);
            }
        });
        return made;
    }

    /** Publishes each event in a call of its own. */
    protected final void publish(String... labels) {
        events(labels).forEach(bus()::publish);
    }

    /** Lets time pass until the assertions hold. */
    protected final void eventually(Runnable assertions) {
        for (int step = 0; step < MOST_STEPS; step++) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                fixture.pass(STEP);
            }
        }
        assertions.run();
    }

    /** Gives the bus a chance to do what it must not. */
    protected final void linger() {
        fixture.pass(ofMillis(20));
    }

    protected final void idle() {
        await(bus().whenIdle());
    }

    protected final <T> T await(CompletionStage<T> stage) {
        CompletableFuture<T> future = stage.toCompletableFuture();
        eventually(() -> assertThat(future).isDone());
        return future.join();
    }

    protected final Throwable failureOf(CompletionStage<?> stage) {
        Throwable error = await(stage.handle((result, failure) -> failure));
        assertThat(error).as("the stage's failure").isNotNull();
        return error instanceof CompletionException ? error.getCause() : error;
    }

    protected final void assertPending(CompletionStage<?> stage) {
        linger();
        assertThat(stage).isNotDone();
    }

    protected final void awaitStarted(Probe handler, String... labels) {
        eventually(() -> assertThat(handler.started()).contains(labels));
    }

    protected final void awaitCompleted(Probe handler, String... labels) {
        eventually(() -> assertThat(handler.completed()).contains(labels));
    }

    protected final List<DeadLetter> letters(Subscription subscription) {
        return bus().deadLetters().list(subscription.name(), Integer.MAX_VALUE);
    }

    protected final List<String> lettered(Subscription subscription) {
        return labels(letters(subscription).stream().map(DeadLetter::event).toList());
    }

    protected static List<String> undelivered(ShutdownReport report) {
        return labels(report.undelivered().stream().map(Undelivered::event).toList());
    }

    private static void assertAddsUp(SubscriptionStats stats) {
        assertThat(stats.handled() + stats.dropped() + stats.deadLettered() + stats.failed() + stats.pending())
                .as("%s", stats)
                .isEqualTo(stats.accepted());
    }
}
