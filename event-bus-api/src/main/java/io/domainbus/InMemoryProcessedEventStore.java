package io.domainbus;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Event ids on the heap. Each subscription has its own window, so a busy one cannot evict a quiet one's. */
final class InMemoryProcessedEventStore implements ProcessedEventStore {
    private final int capacity;
    private final Map<String, Set<UUID>> bySubscription = new HashMap<>();

    InMemoryProcessedEventStore(int capacity) {
        this.capacity = capacity;
    }

    @Override
    public synchronized boolean contains(String subscription, UUID eventId) {
        return bySubscription.getOrDefault(subscription, Set.of()).contains(eventId);
    }

    @Override
    public synchronized void add(String subscription, UUID eventId) {
        Set<UUID> ids = bySubscription.computeIfAbsent(subscription, name -> new LinkedHashSet<>());
        if (ids.add(eventId) && ids.size() > capacity) {
            ids.remove(ids.iterator().next());
        }
    }

    @Override
    public boolean mayBlock() {
        return false;
    }
}
