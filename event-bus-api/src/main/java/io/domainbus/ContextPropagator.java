package io.domainbus;

import org.jspecify.annotations.Nullable;

/** Carries a thread's context, such as a trace, from the publisher to queued handlers. The MDC travels without one. */
@FunctionalInterface
public interface ContextPropagator {
    /** Called on the publisher's thread, once a call. Returns null if there is nothing to carry. A throw refuses the call. */
    @Nullable
    Captured capture();

    /** One publisher's context. Handlers on several threads may restore it at once. */
    @FunctionalInterface
    interface Captured {
        /**
         * Called on the handler's thread before each attempt; the result is closed there when the handler returns. A
         * throw fails the attempt.
         */
        AutoCloseable restore() throws Exception;
    }
}
