package io.domainbus.core.support;

import io.domainbus.ContextPropagator;
import io.domainbus.ContextPropagator.Captured;
import io.domainbus.HeaderPropagator;
import io.domainbus.spi.HeaderCapture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Captures a publisher's context, and restores it around a handler. */
public final class Propagation {
    private final ContextPropagator[] contexts;
    private final List<HeaderPropagator> headers;
    private final boolean tracksCauses;

    @SuppressWarnings("ThreadLocalUsage") // a handler of one bus is an outsider to another
    private final ThreadLocal<@Nullable Settlement> causes = new ThreadLocal<>();

    /** Each thread's latest context, if that had nothing but its MDC. */
    private static final ThreadLocal<EventContext> latest = ThreadLocal.withInitial(() -> EventContext.NONE);

    public Propagation(List<ContextPropagator> contexts, List<HeaderPropagator> headers, boolean tracksCauses) {
        this.contexts = contexts.toArray(ContextPropagator[]::new);
        this.headers = List.copyOf(headers);
        this.tracksCauses = tracksCauses;
    }

    /** Returns whether the bus can have stored events, whose follow-ups must be waited for. */
    public boolean tracksCauses() {
        return tracksCauses;
    }

    @SuppressWarnings("ReferenceEquality") // a snapshot is the same object while it is unchanged
    public EventContext capture() {
        Map<String, String> mdc = Mdc.snapshot();
        Settlement cause = tracksCauses ? causes.get() : null;
        if (cause != null || contexts.length > 0 || !headers.isEmpty()) {
            return new EventContext(mdc, captureScopes(), HeaderCapture.of(headers), cause);
        } else if (mdc == null) {
            return EventContext.NONE;
        }
        EventContext context = latest.get();
        if (context.mdc() != mdc) {
            context = new EventContext(mdc, List.of(), Map.of(), null);
            latest.set(context);
        }
        return context;
    }

    private List<Captured> captureScopes() {
        List<Captured> scopes = new ArrayList<>(contexts.length);
        for (ContextPropagator propagator : contexts) {
            Captured scope = propagator.capture();
            if (scope != null) {
                scopes.add(scope);
            }
        }
        return scopes;
    }

    /** Makes the call with the context in place, except for the MDC. */
    public <T extends @Nullable Object> T within(EventContext context, Callable<T> call) throws Exception {
        if (context.cause() == null) {
            return within(context, 0, call);
        }
        causes.set(context.cause());
        try {
            return within(context, 0, call);
        } finally {
            causes.set(null);
        }
    }

    /** Enters the scopes from this one on, then the headers. */
    @SuppressWarnings("try") // a scope is only there to be closed
    private <T extends @Nullable Object> T within(EventContext context, int next, Callable<T> call) throws Exception {
        int scopes = context.scopes().size();
        if (next == scopes + (context.headers().isEmpty() ? 0 : headers.size())) {
            return call.call();
        }
        try (AutoCloseable scope = next < scopes
                ? context.scopes().get(next).restore()
                : headers.get(next - scopes).restore(context.headers())) {
            return within(context, next + 1, call);
        }
    }
}
