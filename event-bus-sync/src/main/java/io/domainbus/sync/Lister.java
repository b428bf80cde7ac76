package io.domainbus.sync;

import org.jspecify.annotations.Nullable;

/** Requests one page of all that a backend holds now. It runs and fails as a {@link PageFetcher} does. */
@FunctionalInterface
public interface Lister<T> {
    /**
     * Returns a page with the token of the next one. The first must name its revision with {@link SyncPage#at}.
     *
     * @param token null for the first page
     */
    SyncPage<T> list(@Nullable String token) throws Exception;
}
