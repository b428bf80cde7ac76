package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Counts the holds on each open partition. The lock orders a partition's openings and purges. */
final class Partitions<T> implements PartitionedCollection<T> {
    private static final Duration PURGE_WAIT = Duration.ofSeconds(30);

    private static final class Holds<T> {
        final Replica<T> replica;
        int count;

        Holds(Replica<T> replica) {
            this.replica = replica;
        }
    }

    private final Host<T> host;
    private final Function<String, Plan<T>> plans;

    @GuardedBy("this")
    private final Map<String, Holds<T>> open = new HashMap<>();

    Partitions(Host<T> host, Function<String, Plan<T>> plans) {
        this.host = host;
        this.plans = plans;
    }

    @Override
    public synchronized Partition<T> open(String key) {
        PartitionId id = idOf(key);
        host.requireRunning();
        Holds<T> holds = open.get(key);
        if (holds == null) {
            holds = new Holds<>(host.start(id, plans.apply(key)));
            open.put(key, holds);
        }
        holds.count++;
        return new Handles.OfPartition<>(
                holds.replica, host.stored(id), key, () -> release(key).ifPresent(Replica::stop));
    }

    @Override
    public CollectionView<T> view(String key) {
        return new StoreView<>(host.stored(idOf(key)));
    }

    @Override
    public CompletionStage<Void> purge(String key) {
        PartitionId id = idOf(key);
        Replica<T> purging;
        synchronized (this) {
            if (open.containsKey(key)) {
                throw new IllegalStateException("Partition '" + id + "' is open, so it cannot be purged");
            }
            purging = host.start(id, Plan.nothing());
        }
        CompletableFuture<Void> purged =
                purging.caughtUp().thenRun(purging::stop).toCompletableFuture();
        host.settings().awaitIfAllowed(purged, PURGE_WAIT);
        return purged.copy(); // a caller that cancelled the original would keep the replica from stopping
    }

    /** Returns the replica if this was its last hold. */
    private synchronized Optional<Replica<T>> release(String key) {
        Holds<T> holds = requireNonNull(open.get(key));
        if (--holds.count > 0) {
            return Optional.empty();
        }
        open.remove(key);
        return Optional.of(holds.replica);
    }

    private PartitionId idOf(String key) {
        return new PartitionId(host.name(), Checks.notNull(key, "partition key"));
    }
}
