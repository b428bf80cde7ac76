package io.domainbus.core.publish;

import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Dispatcher;
import java.util.Arrays;
import java.util.List;

/** The subscriptions that receive a class of events, in registration order. */
final class Route {
    final Target[] inline;
    final Dispatcher[] queued;

    /** Those of {@code queued}. */
    final Buffer[] buffers;

    /** A count for each handler would cost more than the calls themselves. */
    final ThreadCount handledByAllInline = new ThreadCount();

    private Route(List<Target> targets) {
        inline = targets.stream().filter(Target::isInline).toArray(Target[]::new);
        queued = targets.stream()
                .filter(each -> !each.isInline())
                .map(each -> each.dispatcher)
                .toArray(Dispatcher[]::new);
        buffers = Arrays.stream(queued).map(Dispatcher::buffer).toArray(Buffer[]::new);
    }

    static Route to(List<Target> targets) {
        Route route = new Route(targets);
        for (Target target : route.inline) {
            target.joined(route, route.handledByAllInline);
        }
        return route;
    }

    boolean isEmpty() {
        return inline.length == 0 && queued.length == 0;
    }
}
