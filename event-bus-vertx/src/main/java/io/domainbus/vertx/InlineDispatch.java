package io.domainbus.vertx;

import io.domainbus.DomainEvent;
import org.jspecify.annotations.Nullable;

/** Runs a call's inline handlers on the publisher's thread: for its own events, then for their follow-ups. */
final class InlineDispatch {
    private final Admission admission;

    InlineDispatch(Admission admission) {
        this.admission = admission;
    }

    /** Returns null if every handler succeeded and none published. */
    @Nullable
    Cascade run(Caller caller, Route route, DomainEvent event) {
        caller.inlineDepth = 1;
        try {
            deliver(caller, route, event, null);
            return followUp(caller, null);
        } finally {
            leave(caller);
        }
    }

    /** As above. With a settlement no publisher is there to be told, so failures become dead letters. */
    @Nullable
    Cascade run(Caller caller, DomainEvent[] events, @Nullable Settlement settlement) {
        caller.inlineDepth = 1;
        try {
            for (DomainEvent event : events) {
                deliver(caller, admission.routes().of(event), event, settlement);
            }
            return followUp(caller, settlement);
        } finally {
            leave(caller);
        }
    }

    private static void leave(Caller caller) {
        caller.inlineDepth = 0;
        caller.cascade = null;
    }

    private @Nullable Cascade followUp(Caller caller, @Nullable Settlement settlement) {
        Cascade cascade = caller.cascade;
        for (int next = 0; cascade != null && next < cascade.followUps.size(); ) {
            caller.inlineDepth++;
            for (int endOfLevel = cascade.followUps.size(); next < endOfLevel; next++) {
                DomainEvent event = cascade.followUps.get(next);
                deliver(caller, admission.routes().of(event), event, settlement);
            }
        }
        return cascade;
    }

    private static void deliver(Caller caller, Route route, DomainEvent event, @Nullable Settlement settlement) {
        InlineHandler[] handlers = route.inline;
        if (settlement != null) {
            for (InlineHandler handler : handlers) {
                handler.handleOrStore(event, settlement);
            }
            return;
        }
        // While all succeed, one count on the route stands for them all.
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
