package io.domainbus.vertx;

import java.util.List;
import java.util.Objects;

/** The subscriptions that receive a class of events, in registration order. */
final class Route {
    final InlineHandler[] inline;
    final Buffer[] queued;

    /** A count for each handler would cost more than the calls themselves. */
    final ThreadCount handledByAllInline = new ThreadCount();

    private Route(List<Subscriber> targets) {
        inline = targets.stream()
                .map(each -> each.inline)
                .filter(Objects::nonNull)
                .toArray(InlineHandler[]::new);
        queued = targets.stream()
                .filter(each -> each.inline == null)
                .map(each -> each.buffer)
                .toArray(Buffer[]::new);
    }

    static Route to(List<Subscriber> targets) {
        Route route = new Route(targets);
        for (InlineHandler handler : route.inline) {
            handler.joined(route);
        }
        return route;
    }

    boolean isEmpty() {
        return inline.length == 0 && queued.length == 0;
    }
}
