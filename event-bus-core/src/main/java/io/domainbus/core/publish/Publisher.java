package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.UndecodableEvent;
import io.domainbus.core.dispatch.SharedThreads;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Propagation;
import io.domainbus.core.support.Replies;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The publishing calls: each checks its input, runs the inline handlers, and takes the events to {@link Admission}. A
 * single event that finds room allocates nothing; anything else becomes a {@link Publication}.
 */
public final class Publisher {
    private final Replies replies;
    private final Causes causes;
    private final Admission admission;
    private final Announcer announcer;
    private final Origins origins;
    private final InlineDispatch inline;
    private final Waiting waiting;

    public Publisher(Environment environment, SharedThreads threads, Propagation propagation, Duration timeout) {

        replies = environment.replies();
        announcer = new Announcer(environment);
        admission = new Admission(announcer);
        origins = new Origins(environment.scheduler(), threads, admission::routes, () -> !admission.isOpen());
        causes = new Causes(propagation, origins, admission::routes);
        inline = new InlineDispatch(admission::routes);
        waiting = new Waiting(environment, admission, origins, timeout);
    }

    public Admission admission() {
        return admission;
    }

    /** Returns whether the calling thread is inside one of this bus's handlers. */
    public boolean isInHandler() {
        return origins.isInQueuedHandler() || inline.caller().isInline();
    }

    public void publish(DomainEvent event) {
        Publication rest = begin(checked(event), Patience.THREAD);
        if (rest != null) {
            waiting.block(rest);
        }
    }

    public void publishAll(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        Publication rest = events.length == 1 ? begin(events[0], Patience.THREAD) : begin(events, null, false);
        if (rest != null) {
            waiting.block(rest);
        }
    }

    /** What the handlers publish to the bus in turn goes the whole way. */
    public void publishInline(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        if (!admission.routes().mayBeInline) {
            return;
        }
        Caller caller = inline.caller();
        if (caller.isInline()) {
            caller.cascade().joinInlineOnly(caller.inlineDepth, events);
            return;
        }
        Cascade cascade = inline.run(caller, new Publication(EventContext.NONE, null, false, events));
        if (cascade != null) {
            waiting.block(withFollowUps(new Publication(causes.capture(events), null, false), cascade));
        }
    }

    public void publishQueued(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        waiting.block(new Publication(causes.capture(events), null, false, events));
    }

    public CompletionStage<Void> publishAsync(DomainEvent event) {
        try {
            Publication rest = begin(checked(event), Patience.STAGE);
            return rest == null ? Stages.DONE : waiting.untilAccepted(rest);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, event);
        }
    }

    public CompletionStage<Void> publishAllAsync(List<? extends DomainEvent> list) {
        DomainEvent[] events = checked(list, false);
        try {
            Publication rest = begin(events, null, false);
            return rest == null ? Stages.DONE : waiting.untilAccepted(rest);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, events);
        }
    }

    /** A relay's call fails on a bus with no subscription, since its source would take that for delivery. */
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> list, boolean fromFeed) {
        DomainEvent[] events = checked(list, true);
        Settlement settlement = new Settlement();
        try {
            Publication rest = begin(events, settlement, fromFeed);
            return rest == null
                    ? replies.to(inline.caller().cascade().settled())
                    : waiting.untilSettled(rest, settlement);
        } catch (EventBusException refusal) {
            return waiting.refused(refusal, events);
        }
    }

    /** Tells the observers and the log of an event that a durable source has brought. */
    public void announce(DomainEvent event) {
        announcer.published(event);
    }

    /** Refuses every further call, and lets go of the threads. */
    public void close() {
        admission.refuseAll();
    }

    /** Does all that needs no waiting. Returns what is left to do, or null if the event is accepted. */
    private @Nullable Publication begin(DomainEvent event, Patience patience) {
        Routes routes = admission.routes();
        Route route = routes.of(event);
        if (routes.mayBeInline) {
            Caller caller = inline.caller();
            if (caller.isInline() || !admission.isOpen()) {
                return begin(new DomainEvent[] {event}, null, false);
            }
            if (route.inline.length > 0) {
                Cascade cascade = inline.run(caller, route, event);
                if (cascade != null) {
                    return withFollowUps(new Publication(causes.capture(event), null, false, event), cascade);
                }
                if (route.queued.length == 0) {
                    announcer.published(event);
                    return null;
                }
            }
        }
        origins.learnFrom(routes, event);
        EventContext context = causes.capture(event);
        if (!route.isEmpty()
                && context.cause() == null
                && (admission.offer(routes, route, event, context)
                        || (waiting.spinForRoom(route, patience) && admission.offer(routes, route, event, context)))) {
            return null;
        }
        return new Publication(context, null, false, event);
    }

    /** Runs the inline handlers. Returns what is left to do, or null if the events have joined an outer call. */
    private @Nullable Publication begin(DomainEvent[] events, @Nullable Settlement settlement, boolean fromFeed) {
        Routes routes = admission.routes();
        Caller caller = routes.mayBeInline ? inline.caller() : null;
        if (caller != null && caller.isInline()) {
            caller.cascade().join(caller.inlineDepth, events);
            return null;
        }
        for (int i = 0; i < events.length && !fromFeed && routes.async.length > 0; i++) {
            origins.learnFrom(routes, events[i]);
        }
        Publication call = new Publication(causes.capture(events), settlement, fromFeed, events);
        if (caller == null) {
            return call;
        }
        if (!admission.isOpen()) {
            admission.checkOpenTo(origins.of(call));
        }
        Cascade cascade = inline.run(caller, call);
        return cascade == null ? call : withFollowUps(call, cascade);
    }

    private static Publication withFollowUps(Publication call, Cascade cascade) {
        call.inlineFailure = cascade.failure();
        call.events = cascade.appendedTo(call.events);
        call.settlement = cascade.track(call.settlement, call.inlineFailure);
        return call;
    }

    private static DomainEvent checked(DomainEvent event) {
        if (event == null || event.metadata() == null || event instanceof UndecodableEvent) {
            throw refusal(event, "The event");
        }
        return event;
    }

    /** Returns a copy, which the caller cannot change while the call waits. */
    private static DomainEvent[] checked(List<? extends DomainEvent> list, boolean mayBeUndecodable) {
        DomainEvent[] events = Checks.notNull(list, "events").toArray(new DomainEvent[0]);
        for (int i = 0; i < events.length; i++) {
            DomainEvent event = events[i];
            if (event == null || event.metadata() == null || (event instanceof UndecodableEvent && !mayBeUndecodable)) {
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
