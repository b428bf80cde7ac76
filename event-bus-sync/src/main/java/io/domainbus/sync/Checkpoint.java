package io.domainbus.sync;

import java.util.Map;

/**
 * All that a store knows of a partition besides its rows and events.
 *
 * @param revision counts the commits
 * @param eventVersion the version of the latest {@link BatchApplied}
 * @param size how many rows are not tombstones
 */
public record Checkpoint(long revision, long eventVersion, long size, SyncState state) {
    /** The checkpoint of a partition that has never been written. */
    public static final Checkpoint NONE = new Checkpoint(0, 0, 0, new SyncState("", 0, false, Map.of()));
}
