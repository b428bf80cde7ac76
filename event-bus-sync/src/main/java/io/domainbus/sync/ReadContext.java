package io.domainbus.sync;

import io.domainbus.sync.source.Backend;
import java.time.Instant;

/** What a reader may know of its partition. Safe to use from any thread. */
record ReadContext(Ledger<?> ledger, Backend backend) {
    /** Returns the stored state, which trails a reader by the steps that wait to be written. */
    SyncState state() {
        return ledger.state();
    }

    /** Returns whether the present reload or reconciliation would remove anything now. It reads the store. */
    boolean hasUnseenRows() {
        return ledger.hasUnseenRows();
    }

    Instant now() {
        return backend.scheduler().clock().instant();
    }
}
