package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The usual home-made way to keep order: single-threaded executors, chosen by the aggregate id's hash. */
public record StripedPipe(List<ExecutorService> stripes, Consumer<Tick> handler) implements Pipe {
    public static Pipe open(Shape shape, List<Consumer<Tick>> handlers) {
        return new StripedPipe(
                Stream.generate(Executors::newSingleThreadExecutor)
                        .limit(shape.concurrency())
                        .toList(),
                handlers.get(0));
    }

    @Override
    public void publish(Tick tick) {
        int hash = tick.aggregateId().hashCode();
        stripes.get(Math.floorMod(hash ^ (hash >>> 16), stripes.size())).execute(() -> handler.accept(tick));
    }
}
