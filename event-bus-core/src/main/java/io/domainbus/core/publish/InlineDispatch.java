package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.core.support.Settlement;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a call's inline handlers on the publisher's thread: for its own events, then for their follow-ups. */
final class InlineDispatch {
    private final Supplier<Routes> routes;
    private final AtomicLong threadsMet = new AtomicLong();
    private final ThreadLocal<Caller> callers = ThreadLocal.withInitial(() -> new Caller(threadsMet.getAndIncrement()));

    InlineDispatch(Supplier<Routes> routes) {
        this.routes = routes;
    }

    Caller caller() {
        return callers.get();
    }

    /** Returns null if every handler succeeded and none published. */
    @Nullable
    Cascade run(Caller caller, Route route, DomainEvent event) {
        caller.inlineDepth = 1;
        try {
            deliver(caller, route, event);
            return caller.cascade == null ? null : followUp(caller, next -> deliver(caller, routeOf(next), next));
        } finally {
            leave(caller);
        }
    }

    /** As above. With a settlement no publisher is there to be told, so failures become dead letters. */
    @Nullable
    Cascade run(Caller caller, Publication call) {
        Settlement settlement = call.settlement;
        Consumer<DomainEvent> delivery = settlement == null
                ? event -> deliver(caller, routeOf(event), event)
                : event -> {
                    for (Target handler : routeOf(event).inline) {
                        handler.handleOrStore(event, call.context, settlement);
                    }
                };
        caller.inlineDepth = 1;
        try {
            Arrays.asList(call.events).forEach(delivery);
            return followUp(caller, delivery);
        } finally {
            leave(caller);
        }
    }

    private Route routeOf(DomainEvent event) {
        return routes.get().of(event);
    }

    private static void leave(Caller caller) {
        caller.inlineDepth = 0;
        caller.cascade = null;
    }

    private static @Nullable Cascade followUp(Caller caller, Consumer<DomainEvent> delivery) {
        Cascade cascade = caller.cascade;
        for (int next = 0; cascade != null && next < cascade.followUps.size(); ) {
            caller.inlineDepth++;
            for (int endOfLevel = cascade.followUps.size(); next < endOfLevel; next++) {
                delivery.accept(cascade.followUps.get(next));
            }
        }
        return cascade;
    }

    /** While all handlers succeed, one count on the route stands for them all. */
    private static void deliver(Caller caller, Route route, DomainEvent event) {
        Target[] handlers = route.inline;
        for (int i = 0; i < handlers.length; i++) {
            if (!handlers[i].handle(event, caller)) {
                for (int other = 0; other < handlers.length; other++) {
                    if (other < i || (other > i && handlers[other].handle(event, caller))) {
                        handlers[other].countHandled();
                    }
                }
                return;
            }
        }
        route.handledByAllInline.increment(caller);
    }
}
