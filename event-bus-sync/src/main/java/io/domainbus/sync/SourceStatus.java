package io.domainbus.sync;

import java.time.Instant;
import java.util.Optional;

/**
 * How one source is faring.
 *
 * @param name its slot ("source", "backfill", "tail", "older", "newer"), or "recheck" or "repair"
 * @param entitiesApplied how many entities it has written or found up to date, since the partition or reload started
 * @param entitiesPerSecond the same as a rate, over about the last ten seconds
 * @param cursor where it would resume
 * @param lastError its latest failure, until it makes progress again
 * @param nextAttempt when it will make its next request, if it is waiting for a timer
 */
public record SourceStatus(
        String name,
        State state,
        long entitiesApplied,
        double entitiesPerSecond,
        Optional<Cursor> cursor,
        Optional<Throwable> lastError,
        Optional<Instant> nextAttempt) {

    /** What a source is doing. */
    public enum State {
        /** Waiting for another source: a tail, say, for the newest page. */
        PENDING,
        RUNNING,
        /** Between two polls. */
        IDLE,
        /** It failed and will be reopened. */
        BACKING_OFF,
        /** It has no more work. */
        COMPLETED,
        /** Its partition or engine was closed. */
        STOPPED
    }
}
