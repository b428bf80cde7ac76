package io.domainbus.sync.handover;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The promise that {@code caughtUp()} makes. A resync renews it at the call, so that a stage taken afterwards
 * waits for that reload and never completes on the strength of the generation before. Safe to use from any thread.
 */
public final class CatchUp {
    @GuardedBy("this")
    private CompletableFuture<Void> stage = new CompletableFuture<>();

    @GuardedBy("this")
    private long resyncs;

    @GuardedBy("this")
    private boolean kept;

    @GuardedBy("this")
    private boolean failed;

    public synchronized CompletionStage<Void> stage() {
        return stage.copy();
    }

    public synchronized boolean isKept() {
        return kept;
    }

    /** Returns how many resyncs have been asked for. */
    public synchronized long resyncs() {
        return resyncs;
    }

    public synchronized void renew() {
        resyncs++;
        if (kept && !failed) {
            kept = false;
            stage = new CompletableFuture<>();
        }
    }

    /** Completes the stage, unless more resyncs have been asked for than were carried out. */
    public void keep(long resyncsDone) {
        CompletableFuture<Void> due;
        synchronized (this) {
            if (resyncsDone != resyncs || kept || failed) {
                return;
            }
            kept = true;
            due = stage;
        }
        due.complete(null);
    }

    /** Fails the stage for good, unless it has completed. */
    public void fail(RuntimeException reason) {
        CompletableFuture<Void> due;
        synchronized (this) {
            failed = true;
            if (kept) {
                return;
            }
            due = stage;
        }
        due.completeExceptionally(reason);
    }
}
