package io.domainbus.core.publish;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.contract.OrderEvent;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.contract.Probe;
import io.domainbus.core.OnSteppedTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class PausesTest extends OnSteppedTime {
    private final Probe second = new Probe();

    @Test
    void aStageThatIsPausedItselfStillSlowsTheOneBeforeIt() {
        subscribe(Shipped.class, named("third").buffer(bounded(1)), new Probe().hold("a1"));
        subscribe(
                Paid.class,
                named("second").buffer(bounded(1)),
                second.onEach(event -> bus().publish(shipped("a", event.aggregateVersion()))));
        subscribe(
                Placed.class,
                named("first"),
                probe.onEach(event -> bus().publish(paid("a", event.aggregateVersion()))));

        send(bus(), "a1", "a2", "a3", "a4", "a5", "a6");

        assertThat(second.started()).containsExactly("a1", "a2");
        assertThat(probe.started()).containsExactly("a1", "a2", "a3", "a4");
    }

    @Test
    void nothingStaysPausedForAHandlerThatAwaitsItUntilThatWaitIsOver() {
        subscribe(OrderEvent.class, named("first"), probe.onEach(event -> {
            if (event instanceof Placed) {
                bus().publish(paid(event.aggregateId(), event.aggregateVersion()));
            }
        }));
        second.hold("a1", "b1");
        bus().subscribeAsync(
                        Paid.class,
                        named("second").buffer(bounded(1)),
                        event -> label(event).equals("a2")
                                ? bus().publishAndSettle(List.of(shipped("z", 1)))
                                : second.handleAsync(event));
        send(bus(), "a1", "a2");

        release(second, "a1");
        assertThat(probe.completed()).contains("z1");

        send(bus(), "b1", "b2", "b3");
        assertThat(probe.started()).contains("b2").doesNotContain("b3");
    }
}
