package io.domainbus.benchmarks.soak;

import io.domainbus.EventMetadata;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Numbers the events of some aggregates, and knows who is owed them. One thread at a time publishes an aggregate. */
final class Topic {
    final List<Ledger> ledgers = new CopyOnWriteArrayList<>();

    private final BiFunction<EventMetadata, Integer, Step> type;
    private final List<String> ids;
    private final AtomicLongArray issued;
    private final AtomicLongArray decided;

    Topic(String name, int aggregates, BiFunction<EventMetadata, Integer, Step> type) {
        this.type = type;
        ids = IntStream.range(0, aggregates).mapToObj(i -> name + "-" + i).toList();
        issued = new AtomicLongArray(aggregates);
        decided = new AtomicLongArray(aggregates);
    }

    int aggregates() {
        return ids.size();
    }

    String idOf(int aggregate) {
        return ids.get(aggregate);
    }

    Step next(int aggregate) {
        long version = issued.incrementAndGet(aggregate);
        UUID id = new UUID(aggregate * 1_000_003L, version);
        return type.apply(
                new EventMetadata(id, idOf(aggregate), version, Instant.EPOCH, "soak", null, null), aggregate);
    }

    /** Returns each aggregate's latest version. No later one has been offered to the bus. */
    long[] issued() {
        return copyOf(issued);
    }

    /** Returns each aggregate's latest version whose call has returned, as have those of all before it. */
    long[] decided() {
        return copyOf(decided);
    }

    void accepted(Step step) {
        decided.setRelease(step.aggregate, step.version);
    }

    void refused(Step step) {
        ledgers.forEach(ledger -> ledger.refused(step));
        decided.setRelease(step.aggregate, step.version);
    }

    void inDoubt(Step step) {
        step.inDoubt = true;
        ledgers.forEach(ledger -> ledger.excuse(step));
        decided.setRelease(step.aggregate, step.version);
    }

    private static long[] copyOf(AtomicLongArray versions) {
        return IntStream.range(0, versions.length()).mapToLong(versions::get).toArray();
    }
}
