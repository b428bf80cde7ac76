package io.domainbus.benchmarks.memory;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.peer;

import io.domainbus.BufferPolicy;
import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.vertx.VertxEventBus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

/** Blocking handlers, and a publisher that waits for room, on virtual threads. */
@Command(
        name = "virtual-threads",
        description = "10,000 blocking handlers at once; fails if a carrier is pinned. Needs JDK 21 or later.")
public final class VirtualThreadsComparison extends Comparison {
    private static final int CONCURRENCY = 10_000;
    private static final Duration WORK = Duration.ofMillis(100);
    private static final Shape SHAPE =
            Shape.of(() -> Script.uniform(150_000, 50_000)).concurrency(CONCURRENCY);

    public VirtualThreadsComparison() {}

    @Override
    protected List<Workload> workloads() {
        return List.of(Workload.of(
                        "virtual-threads",
                        "Handlers block 100 ms, 10,000 at once on virtual threads",
                        domainbus(() -> new Unpinned(new PinWatch(virtualThreads()))),
                        peer("Axon", () -> new BlockingTrial(SHAPE, tick -> WORK, VirtualThreadsComparison::axon)))
                .at(new Pace(Duration.ofSeconds(3), Duration.ofSeconds(1), 3)));
    }

    /** A buffer counts running deliveries too, so the default one would cap the concurrency at 1,024. */
    private static Pipe bus(Shape shape, List<Consumer<Tick>> handlers) {
        return BusPipe.subscribed(
                VertxEventBus.builder().executor(virtualThreads()).build(),
                BusPipe.options(shape).buffer(BufferPolicy.bounded(2 * CONCURRENCY)),
                handlers);
    }

    /** Axon has no limit but its executor's, so it gets a pool of that many virtual threads. */
    private static Pipe axon(Shape shape, List<Consumer<Tick>> handlers) {
        return AxonPipe.on(Executors.newFixedThreadPool(CONCURRENCY, virtualThreadFactory()), shape, handlers);
    }

    private static Executor virtualThreads() {
        ThreadFactory factory = virtualThreadFactory();
        return task -> factory.newThread(task).start();
    }

    /** By reflection, since this module is compiled for Java 17. */
    private static ThreadFactory virtualThreadFactory() {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Virtual threads need JDK 21 or later: name one with --jdk", e);
        }
    }

    private static final class Unpinned extends BlockingTrial {
        private final PinWatch pins;

        Unpinned(PinWatch pins) throws Exception {
            super(SHAPE, tick -> WORK, VirtualThreadsComparison::bus);
            this.pins = pins;
        }

        @Override
        protected void publish(int laps) {
            for (int lap = 0; lap < laps; lap++) {
                CompletableFuture.runAsync(() -> SHAPE.script().ticks().forEach(pipe()::publish), virtualThreads())
                        .join();
            }
        }

        @Override
        public void close() throws Exception {
            super.close();
            pins.verifyNone();
        }
    }
}
