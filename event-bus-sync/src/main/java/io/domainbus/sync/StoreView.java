package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a stored partition as entities. */
record StoreView<T>(StoredPartition<T> store) implements CollectionView<T> {
    @Override
    public Optional<T> get(String id) {
        return Optional.ofNullable(getAll(List.of(Checks.notNull(id, "id"))).get(id));
    }

    @Override
    public Map<String, T> getAll(Collection<String> ids) {
        Map<String, @Nullable Object> stored = new LinkedHashMap<>();
        Checks.notNull(ids, "ids").forEach(id -> stored.put(Checks.notNull(id, "id"), null));
        store.find(stored.keySet()).forEach(row -> stored.put(row.id(), row.value()));
        Map<String, T> values = new LinkedHashMap<>();
        stored.forEach((id, value) -> {
            if (value != null) {
                values.put(id, store.decode(value));
            }
        });
        return values;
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
