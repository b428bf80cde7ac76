package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tally;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Publishes a script as fast as the pipe takes it. A round ends when every subscriber has handled the last event. */
public class DeliveryTrial implements Trial {
    private final Shape shape;
    private final List<Tally> tallies;
    private final List<Runnable> publishers;
    private final ExecutorService threads;
    private final Pipe pipe;

    public DeliveryTrial(Shape shape, Pipe.Factory factory) throws Exception {
        this(shape, factory, Tally::new);
    }

    DeliveryTrial(Shape shape, Pipe.Factory factory, Function<Script, Tally> newTally) throws Exception {
        this.shape = shape;
        tallies = Stream.generate(() -> newTally.apply(shape.script()))
                .limit(shape.subscribers())
                .toList();
        pipe = factory.open(shape, List.copyOf(tallies));
        publishers = IntStream.range(0, shape.publishers())
                .mapToObj(i -> lapOf(shape.script().share(i, shape.publishers()), shape.batch(), pipe))
                .toList();
        threads = Executors.newFixedThreadPool(shape.publishers());
    }

    private static Runnable lapOf(Script script, int batchSize, Pipe pipe) {
        if (batchSize > 1) {
            List<List<Tick>> batches = script.batches(batchSize);
            return () -> batches.forEach(pipe::publishAll);
        }
        Tick[] ticks = script.ticks().toArray(Tick[]::new);
        return () -> {
            for (Tick tick : ticks) {
                pipe.publish(tick);
            }
        };
    }

    @Override
    public void prepare(int laps) {
        tallies.forEach(tally -> tally.expect(laps));
    }

    @Override
    public long run(int laps) throws Exception {
        publish(laps);
        for (Tally tally : tallies) {
            tally.await();
        }
        return (long) laps * shape.script().size();
    }

    protected void publish(int laps) throws Exception {
        List<Future<?>> running = new ArrayList<>();
        for (Runnable lap : publishers) {
            running.add(threads.submit(() -> IntStream.range(0, laps).forEach(i -> lap.run())));
        }
        for (Future<?> publisher : running) {
            publisher.get();
        }
    }

    protected final Pipe pipe() {
        return pipe;
    }

    @Override
    public void verify() {
        tallies.forEach(Tally::verify);
    }

    /** Also catches a repeat that came after the last round had been verified. */
    @Override
    public void close() throws Exception {
        threads.shutdown();
        pipe.close();
        tallies.forEach(Tally::verify);
    }
}
