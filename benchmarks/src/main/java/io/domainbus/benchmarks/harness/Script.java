package io.domainbus.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.domainbus.EventMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The events of one lap. They are made beforehand, so that a round times the contender and not their construction. */
public final class Script {
    private final List<Tick> ticks;
    private final int aggregates;

    private Script(List<Tick> ticks, int aggregates) {
        this.ticks = ticks;
        this.aggregates = aggregates;
    }

    /** Returns events that go round the aggregates. */
    public static Script uniform(int events, int aggregates) {
        return of(IntStream.range(0, events).map(i -> i % aggregates).toArray());
    }

    /** Returns events whose aggregates follow Zipf's law: the second is half as busy as the first, and so on. */
    public static Script skewed(int events, int aggregates) {
        double[] cumulative = IntStream.rangeClosed(1, aggregates)
                .mapToDouble(rank -> 1.0 / rank)
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        return of(new SplittableRandom(1)
                .doubles(events, 0, cumulative[aggregates - 1])
                .mapToInt(point -> Arrays.binarySearch(cumulative, point))
                .map(found -> found < 0 ? ~found : found)
                .toArray());
    }

    /** Returns an event for each key, in order; equal keys make one aggregate. */
    public static Script keyedBy(List<String> keys) {
        Map<String, Integer> numbers = new HashMap<>();
        keys.forEach(key -> numbers.putIfAbsent(key, numbers.size()));
        return of(
                keys.stream().mapToInt(key -> requireNonNull(numbers.get(key))).toArray());
    }

    private static Script of(int[] aggregateAt) {
        int aggregates = Arrays.stream(aggregateAt).max().orElse(0) + 1;
        String[] ids =
                IntStream.range(0, aggregates).mapToObj(i -> "order-" + i).toArray(String[]::new);
        int[] versions = new int[aggregates];
        int[] last = new int[aggregates];
        EventMetadata[] metadata = new EventMetadata[aggregateAt.length];
        for (int position = 0; position < aggregateAt.length; position++) {
            int aggregate = aggregateAt[position];
            metadata[position] = EventMetadata.of(ids[aggregate], ++versions[aggregate]);
            last[aggregate] = position;
        }
        // A pass of their own puts the ticks side by side in memory, so that reading them costs few cache misses.
        SplittableRandom amounts = new SplittableRandom(2);
        List<Tick> ticks = new ArrayList<>(aggregateAt.length);
        for (int position = 0; position < aggregateAt.length; position++) {
            int aggregate = aggregateAt[position];
            ticks.add(new Tick(metadata[position], aggregate, position, last[aggregate], amounts.nextInt()));
            last[aggregate] = position;
        }
        return new Script(List.copyOf(ticks), aggregates);
    }

    /** Returns this script with each tick replaced by a copy of another type. */
    public Script map(UnaryOperator<Tick> retype) {
        return new Script(ticks.stream().map(retype).toList(), aggregates);
    }

    /** Returns one publisher's share. Each aggregate has one publisher, which gives it an order to keep. */
    public Script share(int publisher, int publishers) {
        return new Script(
                ticks.stream()
                        .filter(tick -> (long) tick.aggregate() * publishers / aggregates == publisher)
                        .toList(),
                aggregates);
    }

    public List<List<Tick>> batches(int size) {
        return Lists.partition(ticks, size).stream().map(List::copyOf).toList();
    }

    public List<Tick> ticks() {
        return ticks;
    }

    public int size() {
        return ticks.size();
    }

    public int aggregates() {
        return aggregates;
    }
}
