package io.domainbus.sync;

import java.util.List;

/**
 * One transaction of a {@link StoredPartition}. No id is named twice.
 *
 * @param checkpoint the new checkpoint, whose revision is one more than the stored one
 * @param added rows whose ids are not stored
 * @param replaced rows whose ids are stored
 * @param removed ids to forget, leaving no tombstone
 * @param events to keep until they are settled, in order of version
 * @param settled the events up to this version may be forgotten
 */
public record Commit(
        Checkpoint checkpoint,
        List<StoredRow> added,
        List<StoredRow> replaced,
        List<String> removed,
        List<BatchApplied> events,
        long settled) {}
