package io.domainbus.core;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.FlakyQueue;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** When a bus counts as idle, and what it lets go of. */
class WindingDownTest extends OnSteppedTime {
    @Test
    void theBusIsNotIdleWhileAFollowUpRunsInASubscriptionThatWasIdleBefore() {
        Probe payments = new Probe().hold("a2");
        subscribe(Paid.class, named("payments"), payments);
        subscribe(Placed.class, named("orders"), probe.hold("x0").on("a1", () -> bus().publish(paid("a", 2))));
        send(bus(), "x0", "a1");
        CompletionStage<Void> idle = bus().whenIdle();

        release(probe, "x0");
        assertThat(idle).isNotDone();

        release(payments, "a2");
        assertThat(idle).isCompleted();
    }

    @Test
    void aClosedSubscriptionLeavesNoTimer() {
        FlakyQueue queue = new FlakyQueue();
        EventBus bus = busWith(queue);
        Subscription mail = bus.subscribeAsync(
                Placed.class, named("mail").retry(RetryPolicy.fixed(Duration.ZERO, 1)), probe.fail("a1")::handleAsync);
        queue.failWhen("park"::equals);
        send(bus, "a1", "a2");

        mail.closeAsync(Duration.ZERO);

        assertThat(time.hasTimers()).isFalse();
    }

    @Test
    void anInterruptedCloseKeepsTheInterruptAndStillDrains() {
        subscribe(Placed.class, named("mail"), probe.hold("a1"));
        send(bus(), "a1", "a2");

        Thread.currentThread().interrupt();
        bus().close();
        assertThat(Thread.interrupted()).isTrue();
        release(probe, "a1");
        time.pass(ofSeconds(1));

        assertThat(probe.completed()).containsExactly("a1", "a2");
        assertThat(time.hasTimers()).as("the grace's timer").isFalse();
    }

    @Test
    void aCloseCancelsStagesAndRetriesAndReportsNoWithdrawnEvent() {
        CompletableFuture<Void> running = new CompletableFuture<>();
        probe.fail("a1");
        Subscription mail = bus().subscribeAsync(
                        Placed.class,
                        named("mail").retry(TOMORROW),
                        event -> label(event).equals("b1") ? running : probe.handleAsync(event));
        send(bus(), "a1", "b1");
        bus().publishAndSettle(events("c1", "c2")).toCompletableFuture().cancel(false);

        assertThat(undelivered(await(mail.closeAsync(Duration.ZERO)))).containsExactlyInAnyOrder("a1", "b1");

        assertThat(running).isCancelled();
        assertThat(time.hasTimers()).isFalse();
    }
}
