package io.domainbus.benchmarks.outbox;

import static java.util.Objects.requireNonNull;

import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Times one event after another on an idle system, from just before the commit to the handler. */
final class CommitLatencyTrial implements Trial {
    private static final long IDLE_MILLIS = 20;

    private final Scratch database;
    private final DomainbusShop shop;
    private final BlockingQueue<Long> arrivals = new LinkedBlockingQueue<>();
    private long[] latencies = {};

    CommitLatencyTrial(Scratch database) {
        this.database = database;
        this.shop = new DomainbusShop(database, List.of(event -> arrivals.add(System.nanoTime()))).startRelay();
    }

    @Override
    public long run(int laps) throws InterruptedException {
        latencies = new long[laps];
        for (int lap = 0; lap < laps; lap++) {
            Thread.sleep(IDLE_MILLIS);
            List<LineAdded> event = LineAdded.ofOrder(lap, 1);
            long committing = shop.stores.inTransaction(tx -> {
                tx.publishAll(event);
                return System.nanoTime();
            });
            latencies[lap] = requireNonNull(arrivals.poll(1, TimeUnit.MINUTES), "the event was lost") - committing;
        }
        return laps;
    }

    @Override
    public void verify() throws Exception {
        database.awaitNone(shop.outboxTable());
        if (!arrivals.isEmpty()) {
            throw new IllegalStateException("An event was repeated");
        }
    }

    @Override
    public Map<String, Double> figures() {
        Arrays.sort(latencies);
        return Map.of(Metric.MEDIAN_LATENCY, (double) latencies[latencies.length / 2], "p95 ns", (double)
                latencies[latencies.length * 95 / 100]);
    }

    @Override
    public void close() {
        shop.close();
        database.close();
    }
}
