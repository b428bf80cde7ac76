package io.domainbus.vertx;

import io.domainbus.ContextPropagator;
import io.domainbus.ContextPropagator.Captured;
import io.domainbus.Registration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Captures a publisher's MDC and whatever the propagators carry, as one context. */
final class Contexts {
    private final ContextPropagator[] propagators;

    Contexts(List<ContextPropagator> propagators) {
        this.propagators = propagators.toArray(ContextPropagator[]::new);
    }

    /** Returns null if there is nothing to carry. */
    @Nullable
    Captured capture() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        Captured all = mdc == null || mdc.isEmpty() ? null : () -> enterMdc(mdc);
        for (ContextPropagator propagator : propagators) {
            Captured one = propagator.capture();
            if (one != null) {
                all = all == null ? one : both(all, one);
            }
        }
        return all;
    }

    /** Sets the thread's MDC, and returns what puts back the one that it had. */
    static Registration enterMdc(@Nullable Map<String, String> mdc) {
        Map<String, String> previous = MDC.getCopyOfContextMap();
        setMdc(mdc);
        return () -> setMdc(previous);
    }

    private static void setMdc(@Nullable Map<String, String> mdc) {
        if (mdc != null) {
            MDC.setContextMap(mdc);
        } else {
            MDC.clear();
        }
    }

    private static Captured both(Captured outer, Captured inner) {
        return () -> {
            AutoCloseable first = outer.restore();
            AutoCloseable second;
            try {
                second = inner.restore();
            } catch (Throwable failure) {
                try (first) {
                    throw failure;
                }
            }
            return () -> {
                try (first) {
                    second.close();
                }
            };
        };
    }
}
