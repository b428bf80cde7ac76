package io.domainbus.core.support;

import io.domainbus.ContextPropagator.Captured;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What travels with the events of one call.
 *
 * @param scopes the publisher's MDC and what the context propagators captured, which live on the heap alone
 * @param headers what the header propagators captured, which a dead letter keeps too
 * @param cause the stored event that they follow from, which is not finished before they have settled
 */
public record EventContext(
        List<Captured> scopes,
        Map<String, String> headers,
        @Nullable Settlement cause) {
    public static final EventContext NONE = new EventContext(List.of(), Map.of(), null);

    public static EventContext of(List<Captured> scopes, Map<String, String> headers, @Nullable Settlement cause) {
        return scopes.isEmpty() && headers.isEmpty() && cause == null ? NONE : new EventContext(scopes, headers, cause);
    }

    public boolean isEmpty() {
        return scopes.isEmpty() && headers.isEmpty() && cause == null;
    }
}
