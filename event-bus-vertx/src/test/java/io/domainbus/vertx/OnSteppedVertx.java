package io.domainbus.vertx;

import static io.domainbus.contract.Events.event;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.Probe;
import java.time.Duration;

/** Tests of this engine's corners, in the contract suites' vocabulary. Time stands still, so no handler may block. */
abstract class OnSteppedVertx extends BusScenario {
    final SteppedVertx time;

    OnSteppedVertx() {
        this(new SteppedVertx());
    }

    private OnSteppedVertx(SteppedVertx time) {
        super(time);
        this.time = time;
    }

    /** Returns a further bus, on the same clock. */
    final EventBus busWith(DeadLetterQueue queue) {
        return closedAfterTheTest(
                VertxEventBus.builder().scheduler(time).deadLetters(queue).build());
    }

    final Subscription subscribe(Class<? extends DomainEvent> type, SubscriptionOptions options, Probe handler) {
        return bus().subscribeAsync(type, options, handler::handleAsync);
    }

    /** Lets the bus do all that it can do now. */
    final void rest() {
        time.pass(Duration.ZERO);
    }

    /** Publishes each event in a call of its own, and lets the bus come to rest after it. */
    final void send(EventBus to, String... labels) {
        for (String label : labels) {
            to.publish(event(label));
            rest();
        }
    }

    final void release(Probe handler, String label) {
        handler.release(label);
        rest();
    }
}
