package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.util.function.Function;

/** Describes a single item: first its source or its custom strategy, then {@code start()}. */
public final class ItemBuilder<T> {
    private final SyncEngine engine;
    private final String name;
    private final Class<T> type;

    ItemBuilder(SyncEngine engine, String name, Class<T> type) {
        this.engine = engine;
        this.name = name;
        this.type = type;
    }

    public Ready source(Function<Slots.Item, ItemSource<T>> source) {
        ItemSource<T> chosen = Slots.fill(Slots.ITEM, source, "source");
        return new Ready(chosen.plan(name));
    }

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
