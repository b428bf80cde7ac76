package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;

import io.domainbus.EventBus;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.EightTypes;
import io.domainbus.benchmarks.memory.InlinePipes;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.vertx.VertxEventBus;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Annotated methods against lambdas that do the same. */
final class Annotated {
    private Annotated() {}

    static Stream<Workload> workloads() {
        return Stream.of(queued(), inline());
    }

    private static Workload queued() {
        return Workload.of(
                "annotated",
                "Annotated handler, queued",
                domainbus(Shape.HAND_OFF.through((shape, handlers) -> registered(handlers, Queued::new))),
                floor("A lambda", Shape.HAND_OFF.through(BusPipe::queued)));
    }

    private static Workload inline() {
        Shape shape = Shape.of(EightTypes::script).subscribers(3);
        return Workload.of(
                        "annotated-inline",
                        "Annotated handlers, inline, 8 types with 3 each",
                        domainbus(shape.through(
                                InlinePipes.unalike((same, handlers) -> registered(handlers, Inline::new)))),
                        floor("Lambdas", shape.through(InlinePipes.unalike(InlinePipes::domainbus))))
                .judgedBy(Metric.TIME);
    }

    private static Pipe registered(List<Consumer<Tick>> handlers, Function<Consumer<Tick>, Object> subscriber) {
        EventBus bus = VertxEventBus.create();
        for (int i = 0; i < handlers.size(); i++) {
            String name = "subscriber-" + i;
            bus.register(subscriber.apply(handlers.get(i)), options -> options.name(name));
        }
        return new BusPipe(bus);
    }

    @EventSubscriber
    record Queued(Consumer<Tick> handler) {
        @Subscribe
        void on(Tick tick) {
            handler.accept(tick);
        }
    }

    @EventSubscriber(inline = true)
    record Inline(Consumer<Tick> handler) {
        @Subscribe
        void on(EightTypes.A tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.B tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.C tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.D tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.E tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.F tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.G tick) {
            handler.accept(tick);
        }

        @Subscribe
        void on(EightTypes.H tick) {
            handler.accept(tick);
        }
    }
}
