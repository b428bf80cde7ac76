package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.label;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.domainbus.DomainEvent;
import io.domainbus.HandlerInterceptor;
import io.domainbus.InlineHandlerException;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Interceptors stand around every attempt. */
abstract class InterceptorRules extends QueuedScenario {
    private final Queue<String> trail = new ConcurrentLinkedQueue<>();

    InterceptorRules(BusFixture fixture) {
        super(fixture);
    }

    /** Notes its start, and whether what it surrounds succeeded. */
    private HandlerInterceptor transaction(String name) {
        return call -> {
            trail.add("%s begins %s %s #%d".formatted(name, call.subscription(), label(call.event()), call.attempt()));
            try {
                return call.proceed()
                        .whenComplete((done, error) -> trail.add(name + (error == null ? " commits" : " rolls back")));
            } catch (Exception error) {
                trail.add(name + " rolls back");
                throw error;
            }
        };
    }

    @Test
    void theFirstIsOutermostAroundFirstAttemptAndRetry() {
        settings.interceptors.addAll(List.of(transaction("outer"), transaction("inner")));
        subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 1).onEach(event -> trail.add("handler")));

        publish("a1");
        idle();

        assertThat(trail)
                .containsExactly(
                        "outer begins mail a1 #1",
                        "inner begins mail a1 #1",
                        "handler",
                        "inner rolls back",
                        "outer rolls back",
                        "outer begins mail a1 #2",
                        "inner begins mail a1 #2",
                        "handler",
                        "inner commits",
                        "outer commits");
    }

    @Test
    void theyStandAroundARedriveAndAnInlineCall() {
        settings.interceptors.add(transaction("tx"));
        Subscription mail = withDeadLetter(mail(), "a1");
        trail.clear();

        await(mail.redrive("a"));
        await(mail.closeAsync(Duration.ZERO));
        bus().subscribeAll(named("totals").inline(), event -> {});
        publish("b1");

        assertThat(trail).containsExactly("tx begins mail a1 #2", "tx commits", "tx begins totals b1 #1", "tx commits");
    }

    @Test
    void oneThatFailsFailsTheAttemptAndOneThatDoesNotProceedSkipsTheHandler() {
        settings.interceptors.add(call -> switch (label(call.event())) {
            case "a1" -> throw new IOException("thrown");
            case "b1" ->
                call.proceed().thenCompose(done -> CompletableFuture.failedStage(new IOException("no commit")));
            case "c1" -> null;
            default -> completedFuture(null);
        });
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()), probe);
        bus().subscribe(OrderEvent.Paid.class, named("totals").inline(), event -> {});

        publish("a1", "b1", "c1", "d1");
        idle();

        assertThat(probe.started()).containsExactly("b1");
        assertThat(letters(mail))
                .map(letter -> letter.error().orElseThrow().type())
                .containsExactlyInAnyOrder(
                        "java.io.IOException", "java.io.IOException", "java.lang.NullPointerException");
        assertThat(mail.stats().handled()).isOne();
        assertThatExceptionOfType(InlineHandlerException.class)
                .isThrownBy(() -> bus().publish(OrderEvent.paid("b", 1)))
                .withMessageContaining("no commit");
    }

    @Test
    void theAggregateWaitsForAnInterceptorsOwnStage() {
        settings.interceptors.add(call -> {
            CompletableFuture<Void> commit = new CompletableFuture<>();
            bus().scheduler().schedule(ofMillis(30), () -> {
                trail.add("committed " + label(call.event()));
                commit.complete(null);
            });
            return call.proceed().thenCompose(done -> commit);
        });
        subscribe(mail(), probe.onEach(event -> trail.add("handled " + label(event))));

        publish("a1", "a2");
        idle();

        assertThat(trail).containsSubsequence("committed a1", "handled a2", "committed a2");
    }

    @Test
    void anAttemptThatEndsAfterItsTimeoutIsRolledBack() {
        settings.interceptors.add(transaction("tx"));
        SubscriptionOptions options = mail().attemptTimeout(ofMillis(50)).retry(RetryPolicy.none());
        CompletableFuture<Void> late = new CompletableFuture<>();
        if (kind.async) {
            bus().subscribeAsync(DomainEvent.class, options, event -> late.minimalCompletionStage());
        } else {
            bus().subscribeAll(options, event -> {
                try {
                    bus().scheduler().await(late, Duration.ofMinutes(1));
                } catch (InterruptedException swallowed) {
                    trail.add("goes on");
                }
            });
        }

        publish("a1");
        idle();
        late.complete(null);

        eventually(() -> assertThat(trail).last().isEqualTo("tx rolls back"));
        assertThat(heard.failures).singleElement().isInstanceOf(TimeoutException.class);
    }

    @Test
    void aDuplicateIsSkippedOutsideThemAndRecordedOnlyOnceTheyHaveSucceeded() {
        settings.interceptors.add(
                call -> call.proceed().thenRun(() -> assertThat(call.attempt()).isGreaterThan(1)));
        subscribe(mail().retry(QUICKLY).deduplicate(ProcessedEventStore.inMemory(10)), probe);
        DomainEvent event = event("a1");

        bus().publishAll(List.of(event, event));
        idle();

        assertThat(probe.started()).containsExactly("a1", "a1");
        assertThat(heard.failures).hasSize(1);
    }
}
