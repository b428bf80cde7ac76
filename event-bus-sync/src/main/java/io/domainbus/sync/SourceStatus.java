package io.domainbus.sync;

import java.time.Instant;
import java.util.Optional;

/**
 * How one source is faring.
 *
 * @param name its slot ("source", "backfill", "tail", "older", "newer", "list", "watch"); or "repair" or "reconcile"; or
 *     in a reload "recheck" or "confirm"
 * @param entitiesApplied how many entities it has written or found up to date, since the partition or reload started
 * @param entitiesPerSecond the same as a rate, over about the last ten seconds
 * @param cursor where it would resume
 * @param token the backend's token from which it would resume, or a custom strategy's state
 * @param lastError its latest failure, until it makes progress again
 * @param nextAttempt when it will make its next request, if it is waiting for a timer
 * @param lastHeard when it last brought anything, be it an empty page or a heartbeat
 */
public record SourceStatus(
        String name,
        State state,
        long entitiesApplied,
        double entitiesPerSecond,
        Optional<Cursor> cursor,
        Optional<String> token,
        Optional<Throwable> lastError,
        Optional<Instant> nextAttempt,
        Optional<Instant> lastHeard) {

    /** What a source is doing. */
    public enum State {
        /** Waiting for another source: a tail, say, for the newest page. */
        PENDING,
        RUNNING,
        /** Between two polls. */
        IDLE,
        /** It or the store has failed, its stream has ended, or the backend has asked for a pause. It will go on. */
        BACKING_OFF,
        /** It has no more work, or its stream has ended and is not to be reopened. */
        COMPLETED,
        /** Its partition or engine was closed. */
        STOPPED
    }
}
