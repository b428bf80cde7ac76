package io.domainbus.benchmarks.feed;

import java.time.Instant;

/**
 * One row of a change feed: a file that a commit added, modified or deleted.
 *
 * @param commit the commit's number, from 1
 * @param time when it was made
 * @param kind what happened to the file
 * @param blob identifies the new content; empty for a deletion
 * @param path the file
 */
public record Change(long commit, Instant time, Kind kind, String blob, String path) {
    /** A feed gives each by its first letter. */
    public enum Kind {
        ADDED,
        MODIFIED,
        DELETED
    }

    public boolean isDeletion() {
        return kind == Kind.DELETED;
    }
}
