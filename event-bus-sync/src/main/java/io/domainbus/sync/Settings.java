package io.domainbus.sync;

import io.domainbus.BusScheduler;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.sync.support.Serial;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What an engine was built with. */
record Settings(
        EventBus bus,
        BusScheduler scheduler,
        SyncStore store,
        RetryPolicy backoff,
        Duration longestBackoff,
        Duration fetchTimeout,
        int requestThreads) {

    /** Waits for the future unless this thread must not, and returns whether it was allowed to. */
    boolean awaitIfAllowed(CompletableFuture<?> future, Duration limit) {
        if (!scheduler.mayBlock() || Serial.isInTask()) {
            return false;
        }
        try {
            scheduler.await(future, limit);
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
