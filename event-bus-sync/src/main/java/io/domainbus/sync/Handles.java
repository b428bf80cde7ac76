package io.domainbus.sync;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What users hold: a replica's controls beside a view of its store. */
final class Handles {
    private Handles() {}

    private abstract static class Controls<T> implements SyncControl {
        private final SyncControl replica;
        final CollectionView<T> view;

        Controls(SyncControl replica, StoredPartition<T> store) {
            this.replica = replica;
            this.view = new StoreView<>(store);
        }

        @Override
        public SyncStatus status() {
            return replica.status();
        }

        @Override
        public CompletionStage<Void> caughtUp() {
            return replica.caughtUp();
        }

        @Override
        public void resync() {
            replica.resync();
        }

        @Override
        public void pollNow() {
            replica.pollNow();
        }
    }

    static final class OfItem<T> extends Controls<T> implements SyncedItem<T> {
        private final String name;

        OfItem(SyncControl replica, StoredPartition<T> store, String name) {
            super(replica, store);
            this.name = name;
        }

        @Override
        public Optional<T> get() {
            return view.get(name);
        }
    }

    static class OfCollection<T> extends Controls<T> implements SyncedCollection<T> {
        OfCollection(SyncControl replica, StoredPartition<T> store) {
            super(replica, store);
        }

        @Override
        public Optional<T> get(String id) {
            return view.get(id);
        }

        @Override
        public Map<String, T> getAll(Collection<String> ids) {
            return view.getAll(ids);
        }

        @Override
        public long size() {
            return view.size();
        }

        @Override
        public List<Entity<T>> page(@Nullable String afterId, int limit) {
            return view.page(afterId, limit);
        }
    }

    static final class OfPartition<T> extends OfCollection<T> implements Partition<T> {
        private final String key;
        private final Runnable release;
        private final AtomicBoolean closed = new AtomicBoolean();

        OfPartition(SyncControl replica, StoredPartition<T> store, String key, Runnable release) {
            super(replica, store);
            this.key = key;
            this.release = release;
        }

        @Override
        public String key() {
            return key;
        }

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                release.run();
            }
        }
    }
}
