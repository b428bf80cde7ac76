package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.function.Function;

/** Describes a collection: first how it is read, then {@code start()}. Immutable. */
public final class CollectionBuilder<T> {
    private final SyncEngine engine;
    private final String name;
    private final Class<T> type;

    CollectionBuilder(SyncEngine engine, String name, Class<T> type) {
        this.engine = engine;
        this.name = name;
        this.type = type;
    }

    /** Returns the collection's read side, which works before the start, so that a handler can subscribe first. */
    public CollectionView<T> view() {
        return engine.view(name, null, type);
    }

    /** As {@link #view()}, for one partition of a partitioned collection. */
    public CollectionView<T> view(String partition) {
        return engine.view(name, Checks.notNull(partition, "partition key"), type);
    }

    /** Syncs the collection as a whole. */
    public Whole strategy(SyncStrategy<T> strategy) {
        return new Whole(Checks.notNull(strategy, "strategy").plan());
    }

    /**
     * Syncs each partition apart. The function is called within the {@link PartitionedCollection#open} that starts a
     * partition, which throws what it throws. It must not block.
     */
    public Partitioned partitions(Function<String, SyncStrategy<T>> strategyForKey) {
        Checks.notNull(strategyForKey, "strategyForKey");
        return new Partitioned(key -> Checks.notNull(strategyForKey.apply(key), "A partition's strategy")
                .plan());
    }

    /** A collection that is ready to start. */
    public final class Whole {
        private final Plan<T> plan;

        private Whole(Plan<T> plan) {
            this.plan = plan;
        }

        /**
         * Adds a repair, for a backend where a write can become visible behind the cursor. Once the backlog is read, a
         * further source pages forward through the recent window, waits, and does so again. It moves no stored cursor.
         * Default: no repair.
         *
         * @throws IllegalArgumentException unless the strategy is oldToNew, newToOld or bidirectional
         */
        public Whole repair(PageFetcher<T> fetchAfter, RepairWindow window, Duration every) {
            return new Whole(plan.with(new Repair<>(fetchAfter, window, every)));
        }

        /**
         * Lists the whole backend again each time the period has passed, while the other sources go on, and makes the rows
         * equal to it. That finds deletes which left no tombstone, and changes whose key did not rise. It rewrites every
         * stored row. The period counts across restarts. Default: never.
         *
         * @throws IllegalArgumentException if the strategy has only a stream, which cannot list
         */
        public Whole reconcileEvery(Duration period) {
            return new Whole(plan.reconciling(period));
        }

        /**
         * Starts to sync in the background.
         *
         * @throws IllegalArgumentException if the engine has already started something of this name
         * @throws IllegalStateException if the engine is closed
         */
        public SyncedCollection<T> start() {
            return engine.startWhole(name, type, plan, Handles.OfCollection::new);
        }
    }

    /** A partitioned collection that is ready to start. */
    public final class Partitioned {
        private final Function<String, Plan<T>> plans;

        private Partitioned(Function<String, Plan<T>> plans) {
            this.plans = plans;
        }

        /** As {@link Whole#repair}, for each open partition. */
        public Partitioned repair(Function<String, PageFetcher<T>> fetcherForKey, RepairWindow window, Duration every) {
            Checks.notNull(fetcherForKey, "fetcherForKey");
            Checks.notNull(window, "window");
            Checks.positive(every, "every");
            return new Partitioned(key -> plans.apply(key).with(new Repair<>(fetcherForKey.apply(key), window, every)));
        }

        /** As {@link Whole#reconcileEvery}, for each open partition. */
        public Partitioned reconcileEvery(Duration period) {
            Checks.positive(period, "period");
            return new Partitioned(key -> plans.apply(key).reconciling(period));
        }

        /** As {@link Whole#start}, but nothing is read until a partition is opened. */
        public PartitionedCollection<T> start() {
            Host<T> host = engine.hostPartitions(name, type);
            Leftovers.publish(host);
            return new Partitions<>(host, plans);
        }
    }
}
