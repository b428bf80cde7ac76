package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.InlineHandlerException;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One publishing call on its way through {@link Admission}: split into parts, perhaps waiting, then accepted or refused,
 * once. The publisher owns it until it is submitted, the admission lock until it is decided, and then the thread that
 * decided it, which announces the outcome after unlocking.
 */
final class Publication {
    /** Completes, never exceptionally, once the outcome has been announced. */
    final CompletableFuture<Void> decided = new CompletableFuture<>();

    final EventContext context;
    final boolean fromFeed;

    // Inline handlers may add to these.
    DomainEvent[] events;

    @Nullable
    Settlement settlement;

    @Nullable
    InlineHandlerException inlineFailure;

    /** Worked out when it first matters; see {@link Origins#of}. */
    @Nullable
    Origin origin;

    List<Part> parts = List.of();
    List<DomainEvent> unrouted = List.of();

    /** Why it is refused. Set under the admission lock, and asked after it, since explaining takes another lock. */
    @Nullable
    Supplier<RuntimeException> reason;

    @Nullable
    RuntimeException refusal;

    volatile boolean wasCancelled;

    private @Nullable Routes plannedFor;
    private @Nullable Set<String> aggregates;

    Publication(EventContext context, @Nullable Settlement settlement, boolean fromFeed, DomainEvent... events) {
        this.context = context;
        this.settlement = settlement;
        this.fromFeed = fromFeed;
        this.events = events;
    }

    /** Returns how many of the events go to a subscription. */
    int sizeFor(Dispatcher target) {
        for (Part part : parts) {
            if (part.target == target) {
                return part.size;
            }
        }
        return 0;
    }

    Set<String> aggregates() {
        if (aggregates == null) {
            aggregates = events.length == 1
                    ? Set.of(events[0].aggregateId())
                    : Arrays.stream(events).map(DomainEvent::aggregateId).collect(Collectors.toSet());
        }
        return aggregates;
    }

    /** Splits the events by target, unless that is already done for these routes. */
    void plan(Routes routes) {
        if (routes == plannedFor || events.length == 0) {
            return;
        }
        plannedFor = routes;
        Route common = commonRoute(routes);
        if (common != null) {
            parts = new ArrayList<>(common.queued.length);
            for (Dispatcher target : common.queued) {
                parts.add(new Part(target, events, events.length));
            }
            unrouted = common.isEmpty() ? Arrays.asList(events) : List.of();
        } else {
            split(routes);
        }
        if (context.cause() != null || settlement != null) {
            parts.forEach(part -> part.wrap(context, settlement));
        }
    }

    private @Nullable Route commonRoute(Routes routes) {
        Route first = routes.of(events[0]);
        for (int i = 1; i < events.length; i++) {
            if (events[i].getClass() != events[i - 1].getClass() && routes.of(events[i]) != first) {
                return null;
            }
        }
        return first;
    }

    private void split(Routes routes) {
        Map<Dispatcher, Part> byTarget = new LinkedHashMap<>();
        unrouted = new ArrayList<>();
        for (DomainEvent event : events) {
            Route route = routes.of(event);
            if (route.isEmpty()) {
                unrouted.add(event);
            }
            for (Dispatcher target : route.queued) {
                byTarget.computeIfAbsent(target, key -> new Part(key, new Object[4], 0))
                        .add(event);
            }
        }
        parts = List.copyOf(byTarget.values());
    }

    /** Appends every part, with or without room. Under the admission lock. */
    void accept() {
        if (fromFeed && plannedFor != null && plannedFor.isEmpty()) {
            reason = Admission::noSubscription;
            return;
        }
        for (Part part : parts) {
            if (settlement != null) {
                settlement.expect(part.size);
            }
            if (context.cause() != null) {
                context.cause().expect(part.size);
            }
            part.append(context);
        }
    }

    /** Returns what to tell the caller, once decided. */
    @Nullable
    RuntimeException failure() {
        return refusal != null ? refusal : inlineFailure;
    }

    /** Withdraws the deliveries of a decided {@code publishAndSettle} that have not started. */
    void withdraw() {
        if (settlement != null) {
            parts.forEach(Part::withdraw);
            settlement.cancel();
        }
    }
}
