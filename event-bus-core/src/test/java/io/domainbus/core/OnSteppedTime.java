package io.domainbus.core;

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
public abstract class OnSteppedTime extends BusScenario {
    protected final SteppedTime time;

    protected OnSteppedTime() {
        this(new SteppedTime());
    }

    private OnSteppedTime(SteppedTime time) {
        super(time);
        this.time = time;
    }

    /** Returns a further bus, on the same clock. */
    protected final EventBus busWith(DeadLetterQueue queue) {
        return closedAfterTheTest(
                JdkEventBus.builder().scheduler(time).deadLetters(queue).build());
    }

    protected final Subscription subscribe(
            Class<? extends DomainEvent> type, SubscriptionOptions options, Probe handler) {
        return bus().subscribeAsync(type, options, handler::handleAsync);
    }

    /** Lets the bus do all that it can do now. */
    protected final void rest() {
        time.pass(Duration.ZERO);
    }

    /** Publishes each event in a call of its own, and lets the bus come to rest after it. */
    protected final void send(EventBus to, String... labels) {
        for (String label : labels) {
            to.publish(event(label));
            rest();
        }
    }

    protected final void release(Probe handler, String label) {
        handler.release(label);
        rest();
    }
}
