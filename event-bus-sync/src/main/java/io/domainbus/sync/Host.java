package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.Health;
import io.domainbus.sync.source.Backend;
import io.domainbus.sync.support.Causes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/**
 * One collection's threads, and its replicas that have not finished. A partition has one writer at a time: a replica
 * begins when the one before it has finished.
 */
final class Host<T> {
    private final Settings settings;
    private final String name;
    private final Class<T> type;
    private final Backend backend;
    private final BusScheduler.Workers writers;

    /** Each partition's replicas, the working one first. */
    @GuardedBy("this")
    private final Map<PartitionId, Deque<Replica<T>>> replicas = new HashMap<>();

    @GuardedBy("this")
    private boolean stopped;

    Host(Settings settings, String name, Class<T> type, int requestThreads, int writerThreads) {
        this.settings = settings;
        this.name = name;
        this.type = type;
        this.backend = new Backend(
                settings.scheduler(),
                "sync-" + name,
                requestThreads,
                settings.fetchTimeout(),
                error -> Causes.find(error, RetryAfterException.class).map(RetryAfterException::delay));
        this.writers = settings.scheduler().workers("sync-" + name + "-write", writerThreads);
    }

    Settings settings() {
        return settings;
    }

    String name() {
        return name;
    }

    Backend backend() {
        return backend;
    }

    Executor writers() {
        return writers;
    }

    StoredPartition<T> stored(PartitionId id) {
        return settings.store().partition(id, type);
    }

    Replica<T> start(PartitionId id, Plan<T> plan) {
        return enqueue(id, new Replica<>(this, id, plan));
    }

    /** Publishes the events that an earlier run left in the partition, and reads nothing. */
    void flush(PartitionId id) {
        Replica<T> replica = new Replica<>(this, id, Plan.nothing());
        replica.stop();
        enqueue(id, replica);
    }

    /** Judges each partition by its first replica that is not stopped, which may be waiting behind one that is. */
    Health.OfSource health() {
        List<Replica<T>> wanted;
        synchronized (this) {
            wanted = replicas.values().stream()
                    .flatMap(queue ->
                            queue.stream().filter(each -> !each.isStopped()).limit(1))
                    .toList();
        }
        return Checkup.of(name, wanted, settings.scheduler().clock().instant());
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    synchronized void requireRunning() {
        if (stopped) {
            throw new IllegalStateException("The sync engine is closed");
        }
    }

    /** Stops every replica and starts no more. The result completes when all have finished. */
    CompletableFuture<Void> stop() {
        List<Replica<T>> unfinished = stopAdmitting();
        unfinished.forEach(Replica::stop);
        return CompletableFuture.allOf(
                unfinished.stream().map(Replica::finished).toArray(CompletableFuture<?>[]::new));
    }

    /** Ends the threads, and returns how many replicas had not finished. */
    int release() {
        List<Replica<T>> unfinished = stopAdmitting();
        unfinished.removeIf(replica -> replica.finished().isDone());
        // Last first, so that none begins because the one before it has finished.
        Collections.reverse(unfinished);
        unfinished.forEach(Replica::abandon);
        backend.close();
        writers.close();
        return unfinished.size();
    }

    private synchronized List<Replica<T>> stopAdmitting() {
        stopped = true;
        return replicas.values().stream().flatMap(Deque::stream).collect(Collectors.toCollection(ArrayList::new));
    }

    private Replica<T> enqueue(PartitionId id, Replica<T> replica) {
        boolean first;
        synchronized (this) {
            requireRunning();
            Deque<Replica<T>> queue = replicas.computeIfAbsent(id, absent -> new ArrayDeque<>());
            first = queue.isEmpty();
            queue.add(replica);
        }
        var unused = replica.finished().thenRun(() -> successorOf(id, replica).ifPresent(Replica::begin));
        if (first) {
            replica.begin();
        }
        return replica;
    }

    private synchronized Optional<Replica<T>> successorOf(PartitionId id, Replica<T> finished) {
        Deque<Replica<T>> queue = requireNonNull(replicas.get(id));
        boolean wasWorking = finished.equals(queue.peek());
        queue.remove(finished);
        if (queue.isEmpty()) {
            replicas.remove(id);
        }
        return Optional.ofNullable(wasWorking ? queue.peek() : null);
    }
}
