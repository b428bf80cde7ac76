package io.domainbus.vertx;

import io.domainbus.ContextPropagator.Captured;
import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.InlineHandlerException;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Checks;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The publishing calls: each checks its input, runs the inline handlers, and takes the events to {@link Admission}. A
 * single event that finds room allocates nothing; anything else becomes a {@link Publication}.
 */
final class Publisher {
    private final Engine engine;
    private final Admission admission;
    private final InlineDispatch inline;
    private final Contexts contexts;
    private final Waiting waiting;
    private final boolean listenedTo;

    Publisher(Engine engine) {
        this.engine = engine;
        admission = engine.admission;
        inline = new InlineDispatch(admission);
        contexts = new Contexts(engine.settings.propagators());
        waiting = new Waiting(engine);
        listenedTo = engine.settings.acceptanceListener() != null;
    }

    void publish(DomainEvent event) {
        Publication rest = begin(checked(event), Patience.THREAD);
        if (rest != null) {
            waiting.block(rest);
        }
    }

    void publishAll(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        Publication rest = events.length == 1 ? begin(events[0], Patience.THREAD) : begin(events, null);
        if (rest != null) {
            waiting.block(rest);
        }
    }

    CompletionStage<Void> publishAsync(DomainEvent event) {
        try {
            Publication rest = begin(checked(event), Patience.STAGE);
            return rest == null ? Stages.DONE : waiting.untilAccepted(rest);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, event);
        }
    }

    CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        try {
            Publication rest = begin(events, null);
            return rest == null ? Stages.DONE : waiting.untilAccepted(rest);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, events);
        }
    }

    CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> list, Settlement settlement) {
        DomainEvent[] events = checked(list, true);
        try {
            Publication rest = begin(events, settlement);
            return rest == null
                    ? engine.replies.to(engine.caller().cascade().settled())
                    : waiting.untilSettled(rest, settlement);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, events);
        }
    }

    /** Does all that needs no waiting. Returns what is left to do, or null if the event is accepted. */
    private @Nullable Publication begin(DomainEvent event, Patience patience) {
        if (listenedTo) {
            return begin(new DomainEvent[] {event}, null);
        }
        Routes routes = admission.routes();
        Route route = routes.of(event);
        if (routes.mayBeInline) {
            Caller caller = engine.caller();
            if (caller.inlineDepth > 0) {
                caller.cascade().join(caller.inlineDepth, event);
                return null;
            }
            if (route.inline.length > 0) {
                admission.checkOpenTo(caller.source);
                Cascade cascade = inline.run(caller, route, event);
                if (cascade != null) {
                    return publication(new DomainEvent[] {event}, cascade, null);
                }
                if (route.queued.length == 0) {
                    return null;
                }
            }
        }
        Captured context = contexts.capture();
        if (!route.isEmpty()
                && (admission.offer(routes, route, event, context)
                        || (spinForRoom(route, patience) && admission.offer(routes, route, event, context)))) {
            return null;
        }
        return new Publication(engine, new DomainEvent[] {event}, context, null, null);
    }

    private boolean spinForRoom(Route route, Patience patience) {
        for (Buffer buffer : route.queued) {
            if (!waiting.spinForRoom(buffer, 1, patience)) {
                return false;
            }
        }
        return true;
    }

    /** Runs the inline handlers. Returns what is left to do, or null if the events have joined an outer call. */
    private @Nullable Publication begin(DomainEvent[] events, @Nullable Settlement settlement) {
        Cascade cascade = null;
        if (admission.routes().mayBeInline) {
            Caller caller = engine.caller();
            if (caller.inlineDepth > 0) {
                caller.cascade().join(caller.inlineDepth, events);
                return null;
            }
            admission.checkOpenTo(caller.source);
            cascade = inline.run(caller, events, settlement);
        }
        return cascade == null
                ? new Publication(engine, events, contexts.capture(), settlement, null)
                : publication(events, cascade, settlement);
    }

    private Publication publication(DomainEvent[] events, Cascade cascade, @Nullable Settlement settlement) {
        InlineHandlerException failure = cascade.failure();
        return new Publication(
                engine, cascade.appendedTo(events), contexts.capture(), cascade.track(settlement, failure), failure);
    }

    private static DomainEvent checked(DomainEvent event) {
        if (event == null || event.metadata() == null || event instanceof UndecodableEvent) {
            throw refusal(event, "The event");
        }
        return event;
    }

    /** Returns a copy, which the caller cannot change while the call waits. */
    private static DomainEvent[] checked(List<? extends DomainEvent> list, boolean fromFeed) {
        DomainEvent[] events = Checks.notNull(list, "events").toArray(new DomainEvent[0]);
        for (int i = 0; i < events.length; i++) {
            DomainEvent event = events[i];
            if (event == null || event.metadata() == null || (event instanceof UndecodableEvent && !fromFeed)) {
                throw refusal(event, "The event at index " + i);
            }
        }
        return events;
    }

    private static RuntimeException refusal(@Nullable DomainEvent event, String which) {
        if (event instanceof UndecodableEvent) {
            return new IllegalArgumentException(which + " is an UndecodableEvent, which only publishAndSettle takes");
        }
        return new NullPointerException(
                which + (event == null ? " is null" : ", a " + event.getClass().getName() + ", has null metadata"));
    }
}
