package io.domainbus.benchmarks.sync;

import io.domainbus.support.Checks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Loads backlogs of growing size, to show that time grows no faster than they do, and the heap only by the store. */
@Command(name = "sync-scale", description = "Times loads of one and of ten million entities, and measures the heap.")
public final class SyncScale implements Callable<Integer> {
    private static final int WARM_UP = 500_000;

    @Option(names = "--store", description = "MEMORY, which needs -Xmx4g, or SQLITE. Default: SQLITE.")
    private Mirror.Store store = Mirror.Store.SQLITE;

    @Option(names = "--entities", split = ",", paramLabel = "N", description = "Default: 1000000,10000000.")
    private List<Integer> sizes = List.of(1_000_000, 10_000_000);

    @Option(names = "--scattered", description = "Ids in no order, instead of ascending.")
    private boolean scattered;

    public SyncScale() {}

    @Override
    public Integer call() throws IOException {
        sizes.forEach(size -> Checks.atLeast(1, size, "--entities"));
        load(Math.min(WARM_UP, sizes.get(0)));
        List<Load> loads = new ArrayList<>();
        for (int size : sizes) {
            Load load = load(size);
            loads.add(load);
            System.out.printf(
                    Locale.ROOT,
                    "%,11d entities: %,6.0f ns each, %.2fx the first; heap in use at the end %,d MB of at most %,d%n",
                    size,
                    load.nanosEach(),
                    load.nanosEach() / loads.get(0).nanosEach(),
                    load.heapBytes() >> 20,
                    Runtime.getRuntime().maxMemory() >> 20);
        }
        return 0;
    }

    private record Load(double nanosEach, long heapBytes) {}

    private Load load(int size) throws IOException {
        MirrorTrial trial = new MirrorTrial(store, new Todos(size, scattered, Duration.ZERO));
        try {
            trial.prepare(1);
            System.gc();
            long start = System.nanoTime();
            trial.run(1);
            long nanos = System.nanoTime() - start;
            trial.verify();
            System.gc();
            return new Load(
                    (double) nanos / size,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        } finally {
            trial.close();
        }
    }
}
