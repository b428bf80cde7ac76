package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Handlers that sleep. The ideal round is as long as the sleeps take when spread evenly over the slots, or as the
 * busiest aggregate's sleeps in a row, whichever is longer. Sleeps count as they were measured, overshoot included.
 */
class BlockingTrial extends DeliveryTrial {
    private final int concurrency;
    private final long[] sleptByAggregate;
    private long elapsed;

    BlockingTrial(Shape shape, Function<Tick, Duration> sleep, Pipe.Factory pipe) throws Exception {
        this(shape, sleep, pipe, new long[shape.script().aggregates()]);
    }

    private BlockingTrial(Shape shape, Function<Tick, Duration> sleep, Pipe.Factory pipe, long[] slept)
            throws Exception {
        super(shape, pipe.around(handler -> tick -> {
            slept[tick.aggregate()] += sleep(sleep.apply(tick).toNanos());
            handler.accept(tick);
        }));
        concurrency = shape.concurrency();
        sleptByAggregate = slept;
    }

    /** Parks again after an early return: a permit left over from a pool's hand-off must not shorten the work. */
    private static long sleep(long nanos) {
        long start = System.nanoTime();
        long slept = 0;
        while (slept < nanos) {
            LockSupport.parkNanos(nanos - slept);
            slept = System.nanoTime() - start;
        }
        return slept;
    }

    @Override
    public void prepare(int laps) {
        super.prepare(laps);
        Arrays.fill(sleptByAggregate, 0);
    }

    @Override
    public long run(int laps) throws Exception {
        long start = System.nanoTime();
        long events = super.run(laps);
        elapsed = System.nanoTime() - start;
        return events;
    }

    @Override
    public Map<String, Double> figures() {
        var slept = Arrays.stream(sleptByAggregate).summaryStatistics();
        long ideal = Math.max(slept.getSum() / concurrency, slept.getMax());
        return Map.of("% of the ideal", 100.0 * ideal / elapsed);
    }
}
