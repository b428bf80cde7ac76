package io.domainbus.todo.adapter.mirror;

import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.CollectionView;
import io.domainbus.sync.Entity;
import io.domainbus.todo.domain.Todo;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The replica's todos on the heap, where the newest are quick to find. It is loaded once, and refreshed by each
 * {@link BatchApplied}. Both read the replica under this object's lock, so an older value never replaces a newer one.
 */
@EventSubscriber(name = "mirror-view", capacity = 16)
final class SortedTodos {
    private static final int PAGE_SIZE = 1_000;

    private final ConcurrentNavigableMap<String, Todo> byId = new ConcurrentSkipListMap<>();
    private final String name;
    private final CollectionView<Todo> replica;

    SortedTodos(String name, CollectionView<Todo> replica) {
        this.name = name;
        this.replica = replica;
    }

    synchronized void load() {
        List<Entity<Todo>> page = replica.page(null, PAGE_SIZE);
        while (!page.isEmpty()) {
            page.forEach(entity -> byId.put(entity.id(), Objects.requireNonNull(entity.value())));
            page = replica.page(page.get(page.size() - 1).id(), PAGE_SIZE);
        }
    }

    @Subscribe
    synchronized void on(BatchApplied batch) {
        if (batch.collection().equals(name)) {
            batch.deleted().forEach(byId::remove);
            byId.putAll(replica.getAll(batch.upserted()));
        }
    }

    List<Todo> last(int limit, Set<Todo.Status> statuses) {
        return byId.descendingMap().values().stream()
                .filter(todo -> statuses.contains(todo.status()))
                .limit(limit)
                .sorted(Comparator.comparing(Todo::id))
                .toList();
    }

    int size() {
        return byId.size();
    }
}
