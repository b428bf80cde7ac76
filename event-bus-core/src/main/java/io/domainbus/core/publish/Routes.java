package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.UndecodableEvent;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Handler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The routes for one set of subscriptions, worked out on first use. A change of subscriptions makes a new table. */
final class Routes {
    /** Stays set once set, since an inline handler may still be running after its subscription has closed. */
    final boolean mayBeInline;

    /** The subscriptions whose handlers return stages, also those that receive no more and are draining. */
    final Dispatcher[] async;

    private final List<Target> targets;
    private final Map<Class<?>, Route> byClass = new ConcurrentHashMap<>();

    /** Classes with the same targets share a route, so that a batch of them can be appended whole. */
    private final Map<List<Target>, Route> byTargets = new ConcurrentHashMap<>();

    Routes() {
        this(Stream.empty(), Stream.empty(), false);
    }

    private Routes(Stream<Target> targets, Stream<Dispatcher> async, boolean mayBeInline) {
        this.targets = targets.toList();
        this.async = async.toArray(Dispatcher[]::new);
        this.mayBeInline = mayBeInline;
    }

    Routes with(Target target) {
        Stream<Dispatcher> ifAsync =
                Stream.of(target.dispatcher).filter(it -> it.setup().handler().kind() != Handler.Kind.BLOCKING);
        return new Routes(
                Stream.concat(targets.stream(), Stream.of(target)),
                Stream.concat(Stream.of(async), ifAsync),
                mayBeInline || target.isInline());
    }

    Routes without(Target target) {
        return new Routes(targets.stream().filter(each -> each != target), Stream.of(async), mayBeInline);
    }

    Routes forgetting(Target target) {
        return new Routes(targets.stream(), Stream.of(async).filter(each -> each != target.dispatcher), mayBeInline);
    }

    Stream<Dispatcher> dispatchers() {
        return targets.stream().map(target -> target.dispatcher);
    }

    boolean isEmpty() {
        return targets.isEmpty();
    }

    Route of(DomainEvent event) {
        Route route = byClass.get(event.getClass());
        return route != null ? route : byClass.computeIfAbsent(event.getClass(), this::find);
    }

    private Route find(Class<?> type) {
        List<Target> receivers = targets.stream()
                .filter(each -> type == UndecodableEvent.class || each.accepts(type))
                .toList();
        return byTargets.computeIfAbsent(receivers, Route::to);
    }
}
