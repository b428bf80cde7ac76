package io.domainbus.benchmarks.memory;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.core.JdkEventBus;
import io.domainbus.vertx.VertxEventBus;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Domainbus, with default options but for what the workload is about. */
public record BusPipe(EventBus bus) implements Pipe {
    public static BusPipe queued(Shape shape, List<Consumer<Tick>> handlers) {
        return subscribed(VertxEventBus.create(), options(shape), handlers);
    }

    public static BusPipe onJdk(Shape shape, List<Consumer<Tick>> handlers) {
        return subscribed(JdkEventBus.create(), options(shape), handlers);
    }

    /** Returns a factory like {@link #queued} whose subscriptions have further options. */
    public static Factory with(UnaryOperator<SubscriptionOptions> adjust) {
        return (shape, handlers) -> subscribed(VertxEventBus.create(), adjust.apply(options(shape)), handlers);
    }

    public static BusPipe subscribed(EventBus bus, SubscriptionOptions options, List<Consumer<Tick>> handlers) {
        handlers.forEach(handler -> bus.subscribe(Tick.class, options, handler::accept));
        return new BusPipe(bus);
    }

    public static SubscriptionOptions options(Shape shape) {
        return SubscriptionOptions.defaults().concurrency(shape.concurrency());
    }

    @Override
    public void publish(Tick tick) {
        bus.publish(tick);
    }

    @Override
    public void publishAll(List<Tick> ticks) {
        bus.publishAll(ticks);
    }

    @Override
    public void close() {
        bus.close();
    }
}
