package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Consumer;

/** The JDK's {@link SubmissionPublisher}, on a pool of its own: on two cores the default starts a thread a task. */
public record FlowPipe(SubmissionPublisher<Tick> publisher) implements Pipe {
    public static FlowPipe open(Shape shape, List<Consumer<Tick>> handlers) {
        return open(Shape.BUFFER, handlers);
    }

    public static FlowPipe open(int capacity, List<Consumer<Tick>> handlers) {
        int threads = Math.min(handlers.size(), Runtime.getRuntime().availableProcessors() + 1);
        // Of the two kinds of pool, each where it is the faster.
        Executor pool = threads == 1 ? new ForkJoinPool(1) : Executors.newFixedThreadPool(threads);
        SubmissionPublisher<Tick> publisher = new SubmissionPublisher<>(pool, capacity);
        for (Consumer<Tick> handler : handlers) {
            var unused = publisher.consume(handler);
        }
        return new FlowPipe(publisher);
    }

    @Override
    public void publish(Tick tick) {
        publisher.submit(tick);
    }
}
