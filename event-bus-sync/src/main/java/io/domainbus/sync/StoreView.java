package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a stored partition as entities. */
record StoreView<T>(StoredPartition<T> store) implements CollectionView<T> {
    @Override
    public Optional<T> get(String id) {
        return store.find(List.of(Checks.notNull(id, "id"))).stream()
                .findAny()
                .map(StoredRow::value)
                .map(store::decode);
    }

    @Override
    public long size() {
        return store.checkpoint().size();
    }

    @Override
    public List<Entity<T>> page(@Nullable String afterId, int limit) {
        return store.page(afterId, Checks.atLeast(1, limit, "limit")).stream()
                .map(row -> Entity.of(row.id(), row.updateKey(), store.decode(requireNonNull(row.value()))))
                .toList();
    }
}
