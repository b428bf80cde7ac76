package io.domainbus.core.support;

import io.domainbus.ContextPropagator;
import io.domainbus.ContextPropagator.Captured;
import io.domainbus.HeaderPropagator;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Captures a publisher's context, and restores it around a handler. */
public final class Propagation {
    private final ContextPropagator[] contexts;
    private final HeaderPropagator[] headers;

    public Propagation(List<ContextPropagator> contexts, List<HeaderPropagator> headers) {
        this.contexts = contexts.toArray(ContextPropagator[]::new);
        this.headers = headers.toArray(HeaderPropagator[]::new);
    }

    public EventContext capture() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        boolean hasMdc = mdc != null && !mdc.isEmpty();
        return hasMdc || contexts.length + headers.length > 0
                ? EventContext.of(captureScopes(hasMdc ? mdc : null), captureHeaders())
                : EventContext.NONE;
    }

    private List<Captured> captureScopes(@Nullable Map<String, String> mdc) {
        List<Captured> scopes = new ArrayList<>(contexts.length + 1);
        if (mdc != null) {
            scopes.add(() -> {
                MDC.setContextMap(mdc);
                return () -> {}; // the thread is tidied after each attempt
            });
        }
        for (ContextPropagator propagator : contexts) {
            Captured scope = propagator.capture();
            if (scope != null) {
                scopes.add(scope);
            }
        }
        return scopes;
    }

    private Map<String, String> captureHeaders() {
        if (headers.length == 0) {
            return Map.of();
        }
        Map<String, String> captured = new HashMap<>();
        for (HeaderPropagator propagator : headers) {
            propagator.capture(captured);
        }
        captured.values().removeIf(Objects::isNull);
        long size = 0;
        for (Map.Entry<String, String> header : captured.entrySet()) {
            size += Checks.notBlank(header.getKey(), "A header's name").length();
            size += header.getValue().length();
        }
        if (size > HeaderPropagator.SIZE_LIMIT) {
            throw new IllegalArgumentException("The headers %s have %d characters, and the limit is %d"
                    .formatted(Text.line(new TreeSet<>(captured.keySet())), size, HeaderPropagator.SIZE_LIMIT));
        }
        return Map.copyOf(captured);
    }

    /** Makes the call with the context in place. */
    public <T extends @Nullable Object> T within(EventContext context, Callable<T> call) throws Exception {
        return within(context, 0, call);
    }

    /** Enters the scopes from this one on, then the headers. */
    @SuppressWarnings("try") // a scope is only there to be closed
    private <T extends @Nullable Object> T within(EventContext context, int next, Callable<T> call) throws Exception {
        int scopes = context.scopes().size();
        if (next == scopes + (context.headers().isEmpty() ? 0 : headers.length)) {
            return call.call();
        }
        try (AutoCloseable scope = next < scopes
                ? context.scopes().get(next).restore()
                : headers[next - scopes].restore(context.headers())) {
            return within(context, next + 1, call);
        }
    }
}
