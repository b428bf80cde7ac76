package io.domainbus.sync;

import java.util.concurrent.CompletionStage;

/** Watches and steers one sync. Safe to use from any thread; no method blocks. */
public interface SyncControl {
    /** Returns a snapshot, without reading the store. It still answers after a close. */
    SyncStatus status();

    /**
     * Completes when the backlog is applied and the bus has its events: every paginated source has ended, a poll has
     * reached the head of its backend, or a single item has its value. Failures on the way only delay it. It fails if
     * the sync is closed first, or if the strategy has only a live source, which cannot know. It completes on the thread
     * that writes the partition, so do not block in its continuations.
     */
    CompletionStage<Void> caughtUp();

    /**
     * Reads everything again from the edge, and keeps serving meanwhile. What it reads replaces what was stored, whatever
     * the keys. Once all is read, the rows that were not among it are removed; a later {@link #caughtUp} waits for
     * that. A strategy with only a live source removes none.
     *
     * @throws IllegalStateException if the sync is closed
     */
    void resync();

    /**
     * Has a polling source ask its backend now, and reopens a source that has completed. It cuts short neither a
     * back-off nor a pause that the backend has asked for.
     */
    void pollNow();
}
