package io.domainbus.core.support;

import io.domainbus.ContextPropagator.Captured;
import java.util.List;
import java.util.Map;

/**
 * What travels with the events of one call.
 *
 * @param scopes the publisher's MDC and what the context propagators captured, which live on the heap alone
 * @param headers what the header propagators captured, which a dead letter keeps too
 */
public record EventContext(List<Captured> scopes, Map<String, String> headers) {
    public static final EventContext NONE = new EventContext(List.of(), Map.of());

    public static EventContext of(List<Captured> scopes, Map<String, String> headers) {
        return scopes.isEmpty() && headers.isEmpty() ? NONE : new EventContext(scopes, headers);
    }

    public boolean isEmpty() {
        return scopes.isEmpty() && headers.isEmpty();
    }
}
