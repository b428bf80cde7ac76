package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.wide.WideComparison.count;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import io.domainbus.EventBus;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.FlowPipe;
import io.domainbus.benchmarks.memory.GuavaPipes;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** From 1 to 1,000 subscriptions and event types. */
final class Routing {
    private Routing() {}

    static Stream<Workload> workloads() {
        return Stream.of(
                subscriptions(10),
                subscriptions(100),
                subscriptions(1_000),
                types(1),
                types(100),
                types(1_000),
                subscribing(100),
                subscribing(1_000));
    }

    private static Workload subscriptions(int count) {
        Shape shape = Shape.of(() -> Script.uniform(60, 20)).subscribers(count);
        return Workload.of(
                "subscriptions-" + count,
                "Fan-out to " + count(count) + " subscribers",
                domainbus(shape.through(BusPipe::queued)),
                peer("SubmissionPublisher", shape.through(FlowPipe::open)));
    }

    private static Workload types(int count) {
        Shape shape = Shape.of(() -> {
            List<UnaryOperator<Tick>> types =
                    Stream.generate(Routing::newType).limit(count).toList();
            return Script.uniform(10_000, 1_001)
                    .map(tick -> types.get(tick.position() % count).apply(tick));
        });
        return Workload.of(
                        "types-" + count,
                        "Event types with an inline handler each: " + count(count),
                        domainbus(shape.through(Routing::bus)),
                        floor("A map by class", shape.through(Routing::map)))
                .judgedBy(Metric.TIME);
    }

    private static Pipe bus(Shape shape, List<Consumer<Tick>> handlers) {
        EventBus bus = VertxEventBus.create();
        typesOf(shape)
                .forEach(type ->
                        bus.subscribe(type, SubscriptionOptions.defaults().inline(), handlers.get(0)::accept));
        return new BusPipe(bus);
    }

    private static Pipe map(Shape shape, List<Consumer<Tick>> handlers) {
        Map<Class<?>, Consumer<Tick>> byType = new HashMap<>();
        typesOf(shape).forEach(type -> byType.put(type, handlers.get(0)));
        return tick -> requireNonNull(byType.get(tick.getClass())).accept(tick);
    }

    private static Stream<Class<? extends Tick>> typesOf(Shape shape) {
        return shape.script().ticks().stream()
                .<Class<? extends Tick>>map(Tick::getClass)
                .distinct();
    }

    /** Defines another class, and returns what copies a tick into it. */
    private static UnaryOperator<Tick> newType() {
        try {
            byte[] template = Resources.toByteArray(Resources.getResource(Routing.class, "ClonedTick.class"));
            var constructor = MethodHandles.lookup()
                    .defineHiddenClass(template, true)
                    .lookupClass()
                    .getDeclaredConstructor(Tick.class);
            return tick -> {
                try {
                    return (Tick) constructor.newInstance(tick);
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError("Cannot make an event", e);
                }
            };
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("Cannot define an event type", e);
        }
    }

    private static Workload subscribing(int count) {
        Tick tick = Script.uniform(1, 1).ticks().get(0);
        return Workload.of(
                        "subscribe-" + count,
                        "Subscribing and closing, " + count(count) + " at a time",
                        domainbus(() -> {
                            EventBus bus = VertxEventBus.create();
                            SubscriptionOptions inline =
                                    SubscriptionOptions.defaults().inline();
                            return subscribing(
                                    count,
                                    handler -> bus.subscribe(Tick.class, inline, handler::accept)::close,
                                    () -> bus.publish(tick));
                        }),
                        peer("Guava", () -> {
                            var bus = new com.google.common.eventbus.EventBus();
                            Function<Consumer<Tick>, Registration> subscribe = handler -> {
                                Object listener = GuavaPipes.listener(handler);
                                bus.register(listener);
                                return () -> bus.unregister(listener);
                            };
                            return subscribing(count, subscribe, () -> bus.post(tick));
                        }))
                .judgedBy(Metric.TIME);
    }

    private static Trial subscribing(int count, Function<Consumer<Tick>, Registration> subscribe, Runnable publish) {
        return new CountingTrial(count, () -> {
            AtomicInteger calls = new AtomicInteger();
            List<Registration> all = Stream.generate(() -> subscribe.apply(tick -> calls.incrementAndGet()))
                    .limit(count)
                    .toList();
            publish.run();
            all.forEach(Registration::close);
            publish.run();
            return calls.get();
        });
    }
}
