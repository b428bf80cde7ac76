package io.domainbus.core.support;

import io.domainbus.ContextPropagator.Captured;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What travels with the events of one call.
 *
 * @param mdc the publisher's MDC, unless it is empty
 * @param scopes what the context propagators captured, which lives on the heap alone
 * @param headers what the header propagators captured, which a dead letter keeps too
 * @param cause the stored event that they follow from, which is not finished before they have settled
 */
public record EventContext(
        @Nullable Map<String, String> mdc,
        List<Captured> scopes,
        Map<String, String> headers,
        @Nullable Settlement cause) {
    private static final List<Captured> NO_SCOPES = List.of();
    private static final Map<String, String> NO_HEADERS = Map.of();
    public static final EventContext NONE = new EventContext(null, NO_SCOPES, NO_HEADERS, null);

    public EventContext {
        scopes = scopes.isEmpty() ? NO_SCOPES : scopes;
        headers = headers.isEmpty() ? NO_HEADERS : headers;
    }

    /** Returns the context of a stored event or a letter. */
    public static EventContext of(Map<String, String> headers, @Nullable Settlement cause) {
        return new EventContext(null, NO_SCOPES, headers, cause);
    }

    public boolean isEmpty() {
        return mdc == null && hasOnlyMdc();
    }

    @SuppressWarnings("ReferenceEquality") // the constructor has seen to it
    public boolean hasOnlyMdc() {
        return scopes == NO_SCOPES && headers == NO_HEADERS && cause == null;
    }
}
