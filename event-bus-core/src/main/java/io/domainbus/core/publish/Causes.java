package io.domainbus.core.publish;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Attempt;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Propagation;
import io.domainbus.core.support.Settlement;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Captures a call's context, with the stored event that the call follows from. On a handler's own thread that event is known.
 * On any other it is that of an open attempt which the call names as its cause. Failing that, it is that of each open async
 * attempt for the call's aggregate, or of all of them if outsiders do not publish the type. A wrong guess only delays the saving
 * of progress, while a missed one could lose a follow-up.
 */
final class Causes {
    private final Propagation propagation;
    private final Origins origins;
    private final Supplier<Routes> routes;

    Causes(Propagation propagation, Origins origins, Supplier<Routes> routes) {
        this.propagation = propagation;
        this.origins = origins;
        this.routes = routes;
    }

    EventContext capture(DomainEvent event) {
        EventContext context = propagation.capture();
        if (!propagation.tracksCauses() || context.cause() != null || origins.isInQueuedHandler()) {
            return context;
        }
        List<Attempt> attempts = attemptsBehind(event);
        return attempts.isEmpty()
                ? context
                : new EventContext(context.mdc(), context.scopes(), context.headers(), standIn(attempts));
    }

    EventContext capture(DomainEvent[] events) {
        return events.length == 0 ? propagation.capture() : capture(events[0]);
    }

    private List<Attempt> attemptsBehind(DomainEvent event) {
        Routes current = routes.get();
        String named = event.metadata().causationId();
        List<Attempt> found = named == null
                ? List.of()
                : open(
                        Stream.concat(current.dispatchers(), Stream.of(current.async))
                                .distinct(),
                        attempt -> attempt.hasEvent(
                                cause -> named.equals(cause.eventId().toString())));
        if (!found.isEmpty() || current.async.length == 0) {
            return found;
        }
        found = open(
                Stream.of(current.async),
                attempt -> attempt.hasEvent(own -> own.aggregateId().equals(event.aggregateId())));
        return !found.isEmpty() || origins.isOutsideType(event) ? found : open(Stream.of(current.async), any -> true);
    }

    private static List<Attempt> open(Stream<Dispatcher> subscriptions, Predicate<Attempt> test) {
        return subscriptions
                .filter(Dispatcher::hasOpenAttempt)
                .flatMap(each -> each.openAttempts(attempt -> attempt.cause() != null && test.test(attempt)).stream())
                .toList();
    }

    private static Settlement standIn(List<Attempt> attempts) {
        List<Settlement> causes = attempts.stream()
                .map(attempt -> requireNonNull(attempt.cause()))
                .toList();
        return causes.size() == 1 ? causes.get(0) : Settlement.forAll(causes);
    }
}
