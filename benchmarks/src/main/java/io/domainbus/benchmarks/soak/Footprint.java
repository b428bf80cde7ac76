package io.domainbus.benchmarks.soak;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * The live heap and the threads over a run. Both swing with the traffic, so a leak shows in their floor: the lowest
 * sample of the last quarter is held against that of the second, the first being warm-up.
 */
public final class Footprint {
    private static final long HEAP_ALLOWANCE = 8 << 20;
    /** The pools of the lasting bus start their threads on demand, and keep them. */
    private static final int THREAD_ALLOWANCE = 32;

    private static final Pattern BUS_THREAD = Pattern.compile("domainbus|vert\\.?x");

    private final Set<Thread> before = Thread.getAllStackTraces().keySet();
    private final List<Sample> samples = new ArrayList<>();

    public record Sample(long heap, long threads) {
        public static Sample take() {
            ManagementFactory.getMemoryMXBean().gc();
            return new Sample(
                    ManagementFactory.getMemoryPoolMXBeans().stream()
                            .map(pool -> pool.getCollectionUsage())
                            .mapToLong(afterCollection -> afterCollection == null ? 0 : afterCollection.getUsed())
                            .sum(),
                    ManagementFactory.getThreadMXBean().getThreadCount());
        }

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.1f MB of heap, %d threads", heap / 1048576.0, threads);
        }
    }

    public void add(Sample sample) {
        samples.add(sample);
    }

    /** Describes the two floors. */
    public String trend() {
        return isTooShort()
                ? "Too few samples to judge heap and threads"
                : "Floor in the second quarter: " + floor(1) + "; in the last: " + floor(3);
    }

    public Optional<String> growth() {
        boolean grew = !isTooShort()
                && (floor(3).heap() - floor(1).heap() > HEAP_ALLOWANCE
                        || floor(3).threads() - floor(1).threads() > THREAD_ALLOWANCE);
        return grew ? Optional.of("Leaked: " + trend()) : Optional.empty();
    }

    /** For when every bus has closed. */
    public Optional<String> threadLeft() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(BUS_THREAD.asPredicate())
                .findAny()
                .map(name -> "Leaked: thread " + name + " has outlived its bus");
    }

    private boolean isTooShort() {
        return samples.size() < 4;
    }

    private Sample floor(int quarter) {
        List<Sample> part = samples.subList(samples.size() * quarter / 4, samples.size() * (quarter + 1) / 4);
        return new Sample(lowest(part, Sample::heap), lowest(part, Sample::threads));
    }

    private static long lowest(List<Sample> part, ToLongFunction<Sample> figure) {
        return part.stream().mapToLong(figure).min().orElseThrow();
    }
}
