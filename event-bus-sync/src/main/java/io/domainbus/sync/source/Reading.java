package io.domainbus.sync.source;

import org.jspecify.annotations.Nullable;

/** What a reader has read, as far as the running of its source depends on it. */
public interface Reading {
    /** Returns how many entities it holds. */
    int size();

    /** Returns whether the source has now read its whole backlog. */
    boolean caughtUp();

    /** Returns what comes before the next request, or null if the reader has no more work. */
    @Nullable
    Pause pause();
}
