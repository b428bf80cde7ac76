package io.domainbus.sync;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.EventBus;
import io.domainbus.Health;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.spi.Operable;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import io.domainbus.sync.support.Alarm;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mirrors backends into a {@link SyncStore}, and publishes a {@link BatchApplied} for each batch that changed something.
 * Each collection has threads of its own, so a backend that hangs holds up no other. Safe to use from any thread. Close
 * it before the bus.
 */
public final class SyncEngine implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(SyncEngine.class);
    private static final Duration CLOSE_GRACE = Duration.ofSeconds(5);
    private static final int PARTITION_WRITERS = 4;

    /** For repair and reconciliation, and for requests that outlive their timeout. */
    private static final int SPARE_THREADS = 3;

    private final Settings settings;
    private final Registration watching;

    @GuardedBy("this")
    private final Map<String, Host<?>> hosts = new LinkedHashMap<>();

    @GuardedBy("this")
    private boolean closed;

    private SyncEngine(Settings settings) {
        this.settings = settings;
        watching = settings.bus() instanceof Operable bus ? bus.watch(this::health) : () -> {};
    }

    /** Begins an engine that publishes to the bus. It starts no thread until a collection or item starts. */
    public static Builder builder(EventBus bus) {
        return new Builder(Checks.notNull(bus, "bus"));
    }

    /** Describes a collection of entities. Its rows and state are stored under the name. */
    public <T> CollectionBuilder<T> collection(String name, Class<T> type) {
        return new CollectionBuilder<>(this, Checks.notBlank(name, "name"), Checks.notNull(type, "type"));
    }

    /** Describes a single value. Items and collections share one set of names. */
    public <T> ItemBuilder<T> singleItem(String name, Class<T> type) {
        return new ItemBuilder<>(this, Checks.notBlank(name, "name"), Checks.notNull(type, "type"));
    }

    /**
     * Cancels every stream and request, gives the bus 5 s to take the events already committed, and ends the threads.
     * Events that it did not take stay in the store for the next start. On an event loop, in a source and in an inline
     * handler it does not wait.
     */
    @Override
    public void close() {
        watching.close();
        List<Host<?>> closing;
        synchronized (this) {
            closed = true;
            closing = List.copyOf(hosts.values());
            hosts.clear();
        }
        CompletableFuture<Void> finished =
                CompletableFuture.allOf(closing.stream().map(Host::stop).toArray(CompletableFuture<?>[]::new));
        if (finished.isDone() || settings.awaitIfAllowed(finished, CLOSE_GRACE)) {
            release(closing);
            return;
        }
        Alarm deadline = new Alarm(settings.scheduler(), Runnable::run);
        deadline.set(CLOSE_GRACE, () -> release(closing));
        var unused = finished.thenRun(() -> deadline.set(Duration.ZERO, () -> release(closing)));
    }

    <T, H> H startWhole(
            String name, Class<T> type, Plan<T> plan, BiFunction<SyncControl, StoredPartition<T>, H> handle) {
        PartitionId id = new PartitionId(name, null);
        Host<T> host = host(name, type, plan.roles().size() + SPARE_THREADS, 1);
        return handle.apply(host.start(id, plan), host.stored(id));
    }

    <T> CollectionView<T> view(String name, @Nullable String partition, Class<T> type) {
        return new StoreView<>(settings.store().partition(new PartitionId(name, partition), type));
    }

    <T> Host<T> hostPartitions(String name, Class<T> type) {
        return host(name, type, settings.requestThreads(), PARTITION_WRITERS);
    }

    private synchronized <T> Host<T> host(String name, Class<T> type, int requestThreads, int writerThreads) {
        if (closed) {
            throw new IllegalStateException("The sync engine is closed");
        }
        if (hosts.containsKey(name)) {
            throw new IllegalArgumentException(
                    "A collection or item named '" + Text.line(name) + "' has already started");
        }
        Host<T> host = new Host<>(settings, name, type, requestThreads, writerThreads);
        hosts.put(name, host);
        return host;
    }

    private Health health() {
        List<Host<?>> all;
        synchronized (this) {
            all = List.copyOf(hosts.values());
        }
        return new Health(List.of(), all.stream().map(Host::health).toList());
    }

    private static void release(List<Host<?>> closing) {
        for (Host<?> host : closing) {
            if (host.release() > 0) {
                log.warn(
                        "Sync of '{}' closed before the bus and the store had finished; unsettled events stay in the store",
                        Text.line(host.name()));
            }
        }
    }

    /** Collects an engine's settings, and refuses a null or a value out of range at the call. Not thread-safe. */
    public static final class Builder {
        private static final double JITTER = 0.2;

        private final EventBus bus;
        private @Nullable SyncStore store;
        private @Nullable BusScheduler scheduler;
        private Duration maxDelay = Duration.ofSeconds(60);
        private RetryPolicy delays = Schedule.doubling(Duration.ofSeconds(1), maxDelay);
        private Duration fetchTimeout = Duration.ofSeconds(30);
        private int requestThreads = 16;

        private Builder(EventBus bus) {
            this.bus = bus;
        }

        /** Default: a new {@link SyncStore#inMemory()}. */
        public Builder store(SyncStore store) {
            this.store = Checks.notNull(store, "store");
            return this;
        }

        /**
         * Sets where threads and time come from. Default: the bus's scheduler.
         *
         * <p>On the test bus a {@link LiveLoop} that blocks would block the test.
         */
        public Builder scheduler(BusScheduler scheduler) {
            this.scheduler = Checks.notNull(scheduler, "scheduler");
            return this;
        }

        /** Sets the wait after a source's failure, which doubles up to the maximum, give or take 20%. Default: 1 s to 60 s. */
        public Builder retryDelay(Duration first, Duration max) {
            this.delays = Schedule.doubling(first, max);
            this.maxDelay = Checks.positive(max, "max");
            return this;
        }

        /** Sets how long a fetch, or the opening of a stream, may take before it is interrupted. Default: 30 s. */
        public Builder fetchTimeout(Duration limit) {
            this.fetchTimeout = Checks.positive(limit, "fetchTimeout");
            return this;
        }

        /** Sets how many requests the partitions of one collection make at once. Default: 16. */
        public Builder requestThreads(int threads) {
            this.requestThreads = Checks.atLeast(1, threads, "requestThreads");
            return this;
        }

        public SyncEngine build() {
            return new SyncEngine(new Settings(
                    bus,
                    Objects.requireNonNullElseGet(scheduler, bus::scheduler),
                    Objects.requireNonNullElseGet(store, SyncStore::inMemory),
                    delays.jitter(JITTER),
                    maxDelay,
                    fetchTimeout,
                    requestThreads));
        }
    }
}
