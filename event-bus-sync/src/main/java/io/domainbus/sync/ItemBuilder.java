package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.util.Optional;
import java.util.function.Function;

/** Describes a single item: first its source or its custom strategy, then {@code start()}. Immutable. */
public final class ItemBuilder<T> {
    private final SyncEngine engine;
    private final String name;
    private final Class<T> type;

    ItemBuilder(SyncEngine engine, String name, Class<T> type) {
        this.engine = engine;
        this.name = name;
        this.type = type;
    }

    /** Returns the stored value, as {@link SyncedItem#get} does. It works before the start. */
    public Optional<T> get() {
        return engine.view(name, null, type).get(name);
    }

    /** Reads the item in one of the {@linkplain Slots.Item built-in modes}. */
    public Ready source(Function<Slots.Item, ItemSource<T>> source) {
        return new Ready(Slots.fill(Slots.ITEM, source, "source").plan(name));
    }

    /** Reads the item with a stored state of its own. */
    public Ready strategy(SingleItemStrategy<T> custom) {
        return new Ready(Checks.notNull(custom, "strategy").plan(name));
    }

    /** An item that is ready to start. */
    public final class Ready {
        private final Plan<T> plan;

        private Ready(Plan<T> plan) {
            this.plan = plan;
        }

        /** As {@link CollectionBuilder.Whole#start}. */
        public SyncedItem<T> start() {
            return engine.startWhole(name, type, plan, (replica, store) -> new Handles.OfItem<>(replica, store, name));
        }
    }
}
