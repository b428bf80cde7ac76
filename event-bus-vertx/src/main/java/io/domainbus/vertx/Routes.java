package io.domainbus.vertx;

import io.domainbus.DomainEvent;
import io.domainbus.UndecodableEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The routes for one set of subscriptions, worked out on first use. A change of subscriptions makes a new table. */
final class Routes {
    /** Stays set once set, since an inline handler may still be running after its subscription has closed. */
    final boolean mayBeInline;

    private final List<Subscriber> subscribers;
    private final Map<Class<?>, Route> byClass = new ConcurrentHashMap<>();
    /** Classes with the same targets share a route, so that a batch of them can be appended whole. */
    private final Map<List<Subscriber>, Route> byTargets = new ConcurrentHashMap<>();

    Routes() {
        this(List.of(), false);
    }

    private Routes(List<Subscriber> subscribers, boolean mayBeInline) {
        this.subscribers = subscribers;
        this.mayBeInline = mayBeInline;
    }

    Routes with(Subscriber subscriber) {
        List<Subscriber> more = new ArrayList<>(subscribers);
        more.add(subscriber);
        return new Routes(more, mayBeInline || subscriber.inline != null);
    }

    Routes without(Subscriber subscriber) {
        List<Subscriber> fewer = new ArrayList<>(subscribers);
        return fewer.remove(subscriber) ? new Routes(fewer, mayBeInline) : this;
    }

    boolean isEmpty() {
        return subscribers.isEmpty();
    }

    Route of(DomainEvent event) {
        Route route = byClass.get(event.getClass());
        return route != null ? route : byClass.computeIfAbsent(event.getClass(), this::find);
    }

    private Route find(Class<?> type) {
        List<Subscriber> targets = subscribers.stream()
                .filter(each -> type == UndecodableEvent.class || each.accepts(type))
                .toList();
        return byTargets.computeIfAbsent(targets, Route::to);
    }
}
