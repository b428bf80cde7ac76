package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Tick;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The time from the call of {@code publish} to the start of the handler, at 10,000 events a second. The publisher spins
 * between events, so the share of a core that is reported is that of all other Java threads.
 */
final class LatencyTrial extends DeliveryTrial {
    private static final long GAP_NANOS = 100_000;

    /** So few events would leave the code interpreted, so the first rounds run faster, though still one by one. */
    private static final long FIRST_GAP_NANOS = 15_000;

    private static final int FIRST_EVENTS = 40_000;

    private final List<Tick> ticks;
    private final long[] sentAt;
    private final long[] receivedAt;
    private long published;
    private double busyPercent;

    LatencyTrial(Shape shape, Pipe.Factory pipe) throws Exception {
        this(shape, pipe, new long[shape.script().size()]);
    }

    private LatencyTrial(Shape shape, Pipe.Factory pipe, long[] receivedAt) throws Exception {
        super(shape, pipe.around(handler -> tick -> {
            receivedAt[tick.position()] = System.nanoTime();
            handler.accept(tick);
        }));
        this.receivedAt = receivedAt;
        ticks = shape.script().ticks();
        sentAt = new long[ticks.size()];
    }

    @Override
    protected void publish(int laps) {
        long gap = published < FIRST_EVENTS ? FIRST_GAP_NANOS : GAP_NANOS;
        long cpuBefore = cpuNanosOfOtherThreads();
        long start = System.nanoTime();
        for (int i = 0; i < laps * ticks.size(); i++) {
            publishAt(start + i * gap, ticks.get(i % ticks.size()));
        }
        busyPercent = 100.0 * (cpuNanosOfOtherThreads() - cpuBefore) / (System.nanoTime() - start);
    }

    private void publishAt(long due, Tick tick) {
        while (System.nanoTime() - due < 0) {
            Thread.onSpinWait();
        }
        published++;
        sentAt[tick.position()] = System.nanoTime();
        pipe().publish(tick);
    }

    /** The percentiles are those of the round's last lap. */
    @Override
    public Map<String, Double> figures() {
        double[] sorted = IntStream.range(0, sentAt.length)
                .mapToDouble(i -> (double) (receivedAt[i] - sentAt[i]))
                .sorted()
                .toArray();
        return Map.of(
                Metric.MEDIAN_LATENCY,
                sorted[sorted.length / 2],
                "p99 ns",
                sorted[sorted.length * 99 / 100],
                "% of a core",
                busyPercent);
    }

    private static long cpuNanosOfOtherThreads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long all = Arrays.stream(threads.getAllThreadIds())
                .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
                .sum();
        return all - threads.getCurrentThreadCpuTime();
    }
}
