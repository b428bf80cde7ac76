package io.domainbus.sync;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Requests one page of what has changed in a backend. It runs and fails as a {@link PageFetcher} does. */
@FunctionalInterface
public interface ChangeLister<T> {
    /**
     * Returns a page of the entities that were updated after that time, with the token of the next page. Their update
     * keys are instants. Any order will do that is the same each time while the backend does not change.
     *
     * @param since {@link Instant#EPOCH} for everything
     * @param token null for the first page
     */
    SyncPage<T> list(Instant since, @Nullable String token) throws Exception;
}
