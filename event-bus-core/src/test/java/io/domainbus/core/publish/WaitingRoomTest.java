package io.domainbus.core.publish;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusClosedException;
import io.domainbus.EventBusException;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.core.OnSteppedTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class WaitingRoomTest extends OnSteppedTime {
    private final Probe payments = new Probe();

    @Test
    void aCallWithTwoTargetsKeepsTheRoomOfOneWhileItWaitsForTheOther() {
        fillBoth();
        CompletionStage<Void> both = bus().publishAllAsync(List.of(placed("a", 1), paid("a", 2)));
        CompletionStage<Void> later = bus().publishAsync(event("b1"));

        release(probe, "x0");
        assertThat(later).isNotDone();
        release(payments, "y0");

        assertThat(both).isCompleted();
        assertThat(probe.completed()).containsExactly("x0", "a1", "b1");
    }

    @Test
    void theRoomThatWasKeptForACancelledCallGoesToTheNext() {
        fillBoth();
        CompletionStage<Void> both = bus().publishAllAsync(List.of(placed("a", 1), paid("a", 2)));
        bus().publishAsync(event("b1"));
        release(probe, "x0");

        cancel(both);

        assertThat(probe.completed()).containsExactly("x0", "b1");
    }

    @Test
    void aCallThatFitsGoesAheadOnceTheBatchBeforeItIsCancelled() {
        fill(2);
        CompletionStage<Void> batch = bus().publishAllAsync(events("a1", "a2"));
        CompletionStage<Void> single = bus().publishAsync(event("b1"));

        cancel(batch);

        assertThat(single).isCompleted();
    }

    @Test
    void anEventThatNobodyReceivesDoesNotWaitBehindItsAggregate() {
        fill(1);
        bus().publishAsync(event("a1"));

        assertThat(bus().publishAsync(shipped("a", 2))).isCompleted();
    }

    @Test
    void aWaiterThatIsTakenIntoTheReserveReachesASubscriptionThatCameMeanwhile() {
        fill(1);
        bus().publishAsync(event("a1"));
        subscribe(Placed.class, named("late"), payments);

        time.loop().execute(() -> publish("a2"));
        rest();

        assertThat(payments.completed()).containsExactly("a1", "a2");
    }

    @Test
    void aCallBehindARefusedOneFailsInTheSameWay() {
        Subscription orders = fill(1);
        CompletionStage<Void> cancelled = bus().publishAsync(event("a1"));
        CompletionStage<Void> behindCancelled = bus().publishAsync(event("a2"));
        bus().publishAndSettle(events("b1"));
        CompletionStage<Void> behindClosed = bus().publishAsync(event("b2"));

        cancel(cancelled);
        orders.closeAsync(Duration.ZERO);

        assertThat(failureOf(behindCancelled))
                .isExactlyInstanceOf(EventBusException.class)
                .hasMessageContaining("was cancelled");
        assertThat(failureOf(behindClosed)).isInstanceOf(BusClosedException.class);
    }

    @Test
    void aWaitingPublishAndSettleOutlastsTheCloseOfASubscriptionThatIsNotItsTarget() {
        fill(1);
        Subscription unrelated = subscribe(Paid.class, named("payments"), payments);
        CompletionStage<Void> call = bus().publishAndSettle(events("a1"));

        unrelated.close();
        release(probe, "x0");

        assertThat(call).isCompleted();
    }

    private Subscription fill(int capacity) {
        Subscription orders = subscribe(Placed.class, named("orders").buffer(bounded(capacity)), probe.hold("x0"));
        send(bus(), "x0");
        return orders;
    }

    private void fillBoth() {
        fill(1);
        subscribe(Paid.class, named("payments").buffer(bounded(1)), payments.hold("y0"));
        bus().publish(paid("y", 0));
        rest();
    }

    private void cancel(CompletionStage<Void> call) {
        call.toCompletableFuture().cancel(false);
        rest();
    }
}
