package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Placed;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that hold for every kind of queued subscription, and run once for each. */
@ParameterizedClass(name = "{0}")
@EnumSource(QueuedScenario.Kind.class)
abstract class QueuedScenario extends BusScenario {
    enum Kind {
        BLOCKING(false, 1),
        BLOCKING_CONCURRENT(false, 4),
        ASYNC(true, 1),
        ASYNC_CONCURRENT(true, 4);

        final boolean async;
        final int concurrency;

        Kind(boolean async, int concurrency) {
            this.async = async;
            this.concurrency = concurrency;
        }
    }

    @Parameter
    Kind kind;

    QueuedScenario(BusFixture fixture) {
        super(fixture);
    }

    /** Returns options with this kind's concurrency. */
    final SubscriptionOptions options(String name) {
        return named(name).concurrency(kind.concurrency);
    }

    /** Returns the options of most tests. */
    final SubscriptionOptions mail() {
        return options("mail");
    }

    final Subscription subscribe(SubscriptionOptions options, Probe handler) {
        return subscribe(DomainEvent.class, options, handler);
    }

    final Subscription subscribe(Class<? extends DomainEvent> type, SubscriptionOptions options, Probe handler) {
        return subscribe(bus(), type, options, handler);
    }

    /** Subscribes a probe, which must already hold an event if it ever will. */
    final Subscription subscribe(
            EventBus bus, Class<? extends DomainEvent> type, SubscriptionOptions options, Probe handler) {
        return kind.async || (handler.holds() && !fixture.hasThreads())
                ? bus.subscribeAsync(type, options, handler::handleAsync)
                : bus.subscribe(type, options, handler::handle);
    }

    /** Subscribes {@link #probe} to {@link Placed} events, and returns once it is stuck in "x0". */
    final Subscription stuck(SubscriptionOptions options) {
        Subscription subscription = subscribe(Placed.class, options, probe.hold("x0"));
        publish("x0");
        awaitStarted(probe, "x0");
        return subscription;
    }

    /** Subscribes {@link #probe}, and returns once the first event is dead and the rest are settled. Then heals it. */
    final Subscription withDeadLetter(SubscriptionOptions options, String... labels) {
        Subscription subscription = subscribe(options.retry(RetryPolicy.none()), probe.fail(labels[0]));
        publish(labels);
        idle();
        probe.heal();
        return subscription;
    }
}
