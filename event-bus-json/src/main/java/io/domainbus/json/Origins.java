package io.domainbus.json;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What events were decoded from, for as long as they are in use. An event is known by its identity. Thread-safe. */
final class Origins {
    private final Map<Key, EncodedEvent> origins = new ConcurrentHashMap<>();
    private final ReferenceQueue<DomainEvent> collected = new ReferenceQueue<>();

    void put(DomainEvent event, EncodedEvent origin) {
        forgetCollected();
        origins.put(new Key(event, collected), origin);
    }

    @Nullable
    EncodedEvent of(DomainEvent event) {
        if (origins.isEmpty()) {
            return null;
        }
        forgetCollected();
        return origins.get(new Key(event, null));
    }

    private void forgetCollected() {
        for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
            origins.remove(key);
        }
    }

    private static final class Key extends WeakReference<DomainEvent> {
        private final int hash;

        Key(DomainEvent event, @Nullable ReferenceQueue<DomainEvent> queue) {
            super(event, queue);
            this.hash = System.identityHashCode(event);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            DomainEvent event = get();
            return this == other || (event != null && other instanceof Key key && key.refersTo(event));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
