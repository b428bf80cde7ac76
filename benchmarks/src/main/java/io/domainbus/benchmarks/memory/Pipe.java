package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A bus, reduced to what the workloads call. A JVM loads only one, so calls through this interface are inlined. */
@FunctionalInterface
public interface Pipe {
    void publish(Tick tick);

    default void publishAll(List<Tick> ticks) {
        ticks.forEach(this::publish);
    }

    /** Returns once nothing more will be delivered, where the bus can tell. Its threads end with the JVM otherwise. */
    default void close() throws Exception {}

    /** Sets a bus up as well as it can be for the shape, with each handler as a subscriber of its own. */
    @FunctionalInterface
    interface Factory {
        Pipe open(Shape shape, List<Consumer<Tick>> handlers) throws Exception;

        /** Returns a factory that wraps each handler first. */
        default Factory around(UnaryOperator<Consumer<Tick>> wrap) {
            return (shape, handlers) -> open(shape, handlers.stream().map(wrap).toList());
        }
    }
}
